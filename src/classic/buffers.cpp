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
  copy_piece(block_of(to, to.host), block_of(from, from.host), {{{}, to.extent}, {}}, transfers);
}

void with_grids(const Job& job, const std::function<void(const Pair&)>& take_steps) {
  if (const auto steps = static_cast<Index>(job.steps); steps < 0) {
    throw Error(text("the step count cannot be negative, but it is ", steps));
  }
  require_same_extents(job.output, job.input, "the input and the output");
  require_cells(job.input, "the input");
  require_cells(job.output, "the output");

  // The second step is the first to write the input.
  std::optional<ScratchGrid> clone;
  if (job.keeps_input && job.steps > 1) copy_on_host(clone.emplace(job.input).handle(), job.input);
  const Pair grids{clone ? clone->handle() : job.input, job.output};
  if (job.steps > 0 && !computed_cells(job).empty()) take_steps(grids);

  if (job.steps % 2 == 1) return;
  clone ? copy_on_host(job.output, grids[0]) : copy_host_cells(job.output, job.input);
}

Box computed_cells(const Job& job) {
  const Point extent = job.input.extent;
  const auto ring = static_cast<Index>(smaller<std::size_t>(job.ring, extent.x));
  return Box{{}, extent}.grown({-ring, -ring, 0});
}

Box reached_from(const Box& cells, const Job& job, std::size_t steps) {
  const Point extent = job.input.extent;
  Point margin;
  for (int axis = 0; axis < job.rank; ++axis) {
    const long double far = static_cast<long double>(job.reach) * steps;  // It cannot overflow.
    margin = margin.with(axis, static_cast<Index>(smaller<long double>(far, extent[axis])));
  }
  return cells.grown(margin).within({{}, extent});
}

Step step_of(const Job& job, const Pair& grids, std::size_t number, const Box& cells) {
  const auto only = [](Handle grid, const Box& box) {
    grid.skipped_before = box.begin;
    grid.skipped_after = grid.extent - box.end;
    return grid;
  };
  const bool is_part = cells.size() != job.input.extent;
  return {only(grids[number % 2], reached_from(cells, job, 1)), only(grids[1 - number % 2], cells),
          cells.within(computed_cells(job)), is_part || number == 0 || number + 1 == job.steps};
}

}  // namespace pskel::detail::classic
