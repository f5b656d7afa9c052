#include "classic/buffers.hpp"

#include <optional>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail::classic {

ScratchGrid::ScratchGrid(const Handle& like)
    : memory_(Space::host, like.extent.volume() * like.cell_bytes), handle_(like) {
  handle_.host = {memory_.data(), dense_strides(like.extent)};
}

void copy_on_host(const Handle& to, const Handle& from) {
  Transfers transfers;
  copy_piece(patch_of(to, to.host), patch_of(from, from.host), {{{}, to.extent}, {}}, transfers);
}

void with_grids(const Call& call, const std::function<void(const Pair&)>& take_steps) {
  if (const auto steps = static_cast<Index>(call.steps); steps < 0) {
    throw Error(text("the step count cannot be negative, but it is ", steps));
  }
  require_same_extents(call.output, call.input, "the input and the output");
  require_cells(call.input, "the input");
  require_cells(call.output, "the output");

  // The second step is the first to write the input.
  std::optional<ScratchGrid> clone;
  if (call.keeps_input && call.steps > 1)
    copy_on_host(clone.emplace(call.input).handle(), call.input);
  const Pair grids{clone ? clone->handle() : call.input, call.output};
  if (call.steps > 0 && !computed_cells(call).empty()) take_steps(grids);

  if (call.steps % 2 == 1) return;
  clone ? copy_on_host(call.output, grids[0]) : copy_host_cells(call.output, call.input);
}

Box computed_cells(const Call& call) {
  const Point extent = call.input.extent;
  const auto ring = static_cast<Index>(smaller<std::size_t>(call.ring, extent.x));
  return Box{{}, extent}.grown({-ring, -ring, 0});
}

Box reached_from(const Box& cells, const Call& call, std::size_t steps) {
  const auto reach = static_cast<int>(smaller<std::size_t>(call.reach, INT32_MAX));
  const Domain whole =
      make_domain({call.rank, call.input.extent}, {{reach, reach, reach, reach, reach, reach}}, {});
  return with_halo(whole, cells, static_cast<Index>(smaller<std::size_t>(steps, INT32_MAX)));
}

Step step_of(const Call& call, const Pair& grids, std::size_t number, const Box& cells) {
  const auto only = [](Handle grid, const Box& box) {
    grid.skipped_before = box.begin;
    grid.skipped_after = grid.extent - box.end;
    return grid;
  };
  const bool is_part = cells.size() != call.input.extent;
  return {only(grids[number % 2], reached_from(cells, call, 1)), only(grids[1 - number % 2], cells),
          cells.within(computed_cells(call)), is_part || number == 0 || number + 1 == call.steps};
}

}  // namespace pskel::detail::classic
