#include "classic/window.hpp"

namespace pskel::detail::classic {

Window::Window(GpuSession& session, const Call& call, Index cells)
    : session_(session), call_(call), memory_({{call.input.cell_bytes}}, cells, Side::device) {}

void Window::load(const Pair& grids, const Box& stored) {
  stored_ = stored;
  for (const std::size_t side : {0, 1}) send(grids, side, stored);
}

void Window::take_step(std::size_t step, const Box& cells) {
  session_.queue(step_of(call_, {whole_grid(0), whole_grid(1)}, step, cells));
}

void Window::send(const Pair& grids, std::size_t side, const Box& cells) {
  copy_piece(patch(side), patch_of(grids[side], grids[side].host), {cells, {}}, session_.transfers);
}

void Window::fetch(const Pair& grids, std::size_t side, const Box& cells) {
  session_.report_checks();
  copy_piece(patch_of(grids[side], grids[side].host), patch(side), {cells, {}}, session_.transfers);
}

Patch Window::patch(std::size_t side) const {
  return Patch::dense(memory_.layer(side), stored_, call_.input.cell_bytes, Side::device);
}

// Its first cell is where the grid's first would be, which may be far outside the memory.
Handle Window::whole_grid(std::size_t side) const {
  Handle grid = side == 0 ? call_.input : call_.output;
  grid.device = {patch(side).address({}), patch(side).strides};
  return grid;
}

}  // namespace pskel::detail::classic
