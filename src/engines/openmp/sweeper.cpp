#include <utility>

#include "engines/boxes.hpp"
#include "engines/openmp/worker.hpp"

namespace pskel::detail {

Sweeper::Sweeper(const Work& work, SweepKernel kernel, const Pass& pass)
    : work_(work), kernel_(kernel), domain_(pass.domain) {
  sweep_.extent = domain_.extent;
}

void Sweeper::sweep(const Box& cells, const Patch* inputs, const Patch& output, std::int64_t step) {
  if (cells.empty()) return;
  sweep_.step = step;
  if (cells.within(domain_.whole()) == cells) return sweep_one_period(cells, inputs, output);

  // The functor must be told true positions, so cut the box wherever they wrap. Cutting a row
  // apart would break the order that the ring relies on, unless the rows go one at a time.
  const Point start = domain_.wrap(cells.begin);
  const bool cut_x = start.x + cells.size().x > domain_.extent.x;
  const bool cut_y = start.y + cells.size().y > domain_.extent.y;
  const auto piece_end = [&](int axis, Index begin, bool single) {
    const Index to_wrap = domain_.extent[axis] - domain_.map(axis, begin);
    return smaller(cells.end[axis], begin + (single ? 1 : to_wrap));
  };
  Box piece;
  for (piece.begin.z = cells.begin.z; piece.begin.z < cells.end.z; piece.begin.z = piece.end.z) {
    piece.end.z = piece_end(2, piece.begin.z, cut_x || cut_y);
    for (piece.begin.y = cells.begin.y; piece.begin.y < cells.end.y; piece.begin.y = piece.end.y) {
      piece.end.y = piece_end(1, piece.begin.y, cut_x && domain_.rank == 2);
      for (piece.begin.x = cells.begin.x; piece.begin.x < cells.end.x;
           piece.begin.x = piece.end.x) {
        piece.end.x = piece_end(0, piece.begin.x, false);
        sweep_one_period(piece, inputs, output);
      }
    }
  }
}

void Sweeper::sweep_one_period(const Box& cells, const Patch* inputs, const Patch& output) {
  const std::vector<std::size_t>& layer_bytes = work_.problem.layer_bytes;
  for (std::size_t layer = 0; layer < layer_bytes.size(); ++layer) {
    sweep_.inputs[layer] = inputs[layer].address(cells.begin, layer_bytes[layer]);
  }
  sweep_.input_strides = inputs[0].strides;
  sweep_.output = output.address(cells.begin, work_.kernels.result_bytes);
  sweep_.output_strides = output.strides;
  sweep_.first = domain_.wrap(cells.begin);
  sweep_.size = cells.size();
  kernel_(work_.rule, sweep_);
  if (sweep_.failure) std::rethrow_exception(std::exchange(sweep_.failure, nullptr));
}

void step_tile(const Work& work, Sweeper& sweeper, const Pass& pass, const Box& tile) {
  const Strides strides = dense_strides(pass.domain.extent);
  std::array<Patch, most_layers> inputs;
  for (std::size_t layer = 0; layer < work.problem.layer_bytes.size(); ++layer) {
    inputs[layer] = {const_cast<void*>(pass.inputs[layer]), {}, strides};
  }
  const Box fast = pass.checked ? Box{} : tile.within(pass.domain.inner);
  sweeper.sweep(fast, inputs.data(), {pass.output, {}, strides}, pass.step);
  for_each_box_around(fast, tile,
                      [&](const Box& rest) { work.kernels.step_cells(work.rule, pass, rest); });
}

}  // namespace pskel::detail
