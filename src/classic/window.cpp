#include "classic/window.hpp"

namespace pskel::detail::classic {

Window::Window(GpuSession& session, const Job& job, Index cells) : session_(session), job_(job) {
  for (Allocation& grid : memory_) grid = Allocation(Space::device, cells * job.input.cell_bytes);
}

void Window::load(const Pair& grids, const Box& stored) {
  stored_ = stored;
  for (const std::size_t side : {0, 1}) send(grids, side, stored);
}

void Window::take_step(std::size_t step, const Box& cells) {
  session_.queue(step_of(job_, {whole_grid(0), whole_grid(1)}, step, cells));
}

void Window::send(const Pair& grids, std::size_t side, const Box& cells) {
  copy_piece(block(side), block_of(grids[side], grids[side].host), {cells, {}}, session_.transfers);
}

void Window::fetch(const Pair& grids, std::size_t side, const Box& cells) {
  session_.report_checks();
  copy_piece(block_of(grids[side], grids[side].host), block(side), {cells, {}}, session_.transfers);
}

Block Window::block(std::size_t side) const {
  return {memory_[side].data(), stored_, Side::device, job_.input.cell_bytes};
}

// Its first cell is where the grid's first would be, which may be far outside the memory.
Handle Window::whole_grid(std::size_t side) const {
  const Strides strides = dense_strides(stored_.size());
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(memory_[side].data()) -
                               strides.offset(stored_.begin) * job_.input.cell_bytes;
  Handle grid = side == 0 ? job_.input : job_.output;
  grid.device = {reinterpret_cast<void*>(first), strides};  // NOLINT(performance-no-int-to-ptr)
  return grid;
}

}  // namespace pskel::detail::classic
