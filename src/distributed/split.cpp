// How a grid is cut among processes.
#include <array>
#include <limits>

#include "distributed/mpi_share.hpp"
#include "planning/tuning.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

// The cells beside the cuts, as a share of all. A process with no cells is worse than any of that.
double cost_of(Point counts, Point extent) {
  const std::array weights{tuning::cut_cost_of_x, extent.z > 1 ? tuning::cut_cost_of_y : 1, 1.0};
  double cost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto length = static_cast<double>(larger<Index>(extent[axis], 1));
    const auto cuts = static_cast<double>(counts[axis] - 1);
    cost += cuts / length * weights.at(axis) + (cuts >= length ? 1e3 * cuts / length : 0);
  }
  return cost;
}

}  // namespace

Point choose_counts(Shape shape, Split asked, int processes) {
  const Point wanted{asked.x, asked.y, asked.z};
  const auto is_allowed = [&](Point counts, int axis) {
    return (wanted[axis] == 0 || wanted[axis] == counts[axis]) &&
           (axis < shape.rank || counts[axis] == 1);
  };
  Point best;
  double least = std::numeric_limits<double>::infinity();
  for (int x = 1; x <= processes; ++x) {
    for (int y = 1; processes % x == 0 && x * y <= processes; ++y) {
      const Point counts{x, y, processes / (x * y)};
      if (counts.volume() != processes || !is_allowed(counts, 0) || !is_allowed(counts, 1) ||
          !is_allowed(counts, 2))
        continue;
      if (const double cost = cost_of(counts, shape.extent); cost < least) {
        least = cost;
        best = counts;
      }
    }
  }
  if (best.volume() == 0) {
    throw ShapeError(text("the split ", to_string(wanted, 3),
                          " cannot give one share of a grid of rank ", shape.rank, " to each of ",
                          processes, " processes"));
  }
  return best;
}

Box box_of(int process, Point counts, Point extent) {
  const Point place = unravel<3, Index>(process, counts);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box = box.with(axis, extent[axis] * place[axis] / counts[axis],
                   extent[axis] * (place[axis] + 1) / counts[axis]);
  }
  return box;
}

}  // namespace pskel::detail
