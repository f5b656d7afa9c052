#include <cstring>
#include <utility>

#include "engines/openmp/worker.hpp"
#include "engines/recording.hpp"

namespace pskel::detail {

Sweeper::Sweeper(const Program& whose, const void* bound_rule, const Schedule& schedule,
                 const Pass& which)
    : program(whose),
      rule(bound_rule),
      pass(which),
      kernel_(program.kernels.sweep_for(schedule.vector_bits)),
      audit_(program.kernels.audit_for != nullptr ? program.kernels.audit_for(schedule.vector_bits)
                                                  : nullptr) {
  sweep_.extent = pass.domain.grid_extent;
  sweep_.pairs_rows = schedule.rows_together > 1;
}

void Sweeper::sweep(const Box& cells, const Patch* inputs, const Patch& output, Moment moment) {
  if (cells.empty()) return;
  sweep_.moment = moment;
  const Domain& domain = pass.domain;
  const Box unrolled{domain.origin + cells.begin, domain.origin + cells.end};
  if (unrolled.within({{}, domain.grid_extent}) == unrolled) {
    return sweep_one_period(cells, unrolled.begin, inputs, output);
  }

  // The functor must be told true positions, so cut the box wherever they wrap. Cutting a row
  // apart would break the order that the ring relies on, unless the rows go one at a time.
  const Point start = domain.position(cells.begin);
  const bool cut_x = start.x + cells.size().x > domain.grid_extent.x;
  const bool cut_y = start.y + cells.size().y > domain.grid_extent.y;
  const auto piece_end = [&](int axis, Index begin, bool single) {
    const Index to_wrap = domain.grid_extent[axis] - domain.position(axis, begin);
    return smaller(cells.end[axis], begin + (single ? 1 : to_wrap));
  };
  Box piece;
  for (piece.begin.z = cells.begin.z; piece.begin.z < cells.end.z; piece.begin.z = piece.end.z) {
    piece.end.z = piece_end(2, piece.begin.z, cut_x || cut_y);
    for (piece.begin.y = cells.begin.y; piece.begin.y < cells.end.y; piece.begin.y = piece.end.y) {
      piece.end.y = piece_end(1, piece.begin.y, cut_x && (domain.rank == 2 || !domain.is_star));
      for (piece.begin.x = cells.begin.x; piece.begin.x < cells.end.x;
           piece.begin.x = piece.end.x) {
        piece.end.x = piece_end(0, piece.begin.x, false);
        sweep_one_period(piece, domain.position(piece.begin), inputs, output);
      }
    }
  }
}

void Sweeper::sweep_one_period(const Box& cells, Point position, const Patch* inputs,
                               const Patch& output) {
  for (std::size_t layer = 0; layer < program.cells.layers.size(); ++layer) {
    // The kernel corrects each read for the seam, so this address must not be corrected too.
    Patch straight = inputs[layer];
    straight.seam = {};
    sweep_.inputs[layer] = straight.address(cells.begin);
  }
  sweep_.seam = {inputs[0].origin.z + inputs[0].seam.plane - cells.begin.z, inputs[0].seam.lap};
  sweep_.input_strides = inputs[0].strides;
  sweep_.output = {output.address(cells.begin), {}, output.strides};
  sweep_.first = position;
  sweep_.size = cells.size();

  const Index rows = sweep_.size.y * sweep_.size.z;
  Index rows_done = 0;
  if (audit_ == nullptr) {
    rows_done = kernel_(rule, sweep_, sweep_.output.cells, sweep_.output.cells);
  } else if (call(audit_, Checking::audit) == rows) {
    rows_done = call(kernel_, Checking::done);
  }
  if (rows_done < rows) program.kernels.sweep_with_care(rule, sweep_, rows_done);
  if (sweep_.failure) std::rethrow_exception(std::exchange(sweep_.failure, nullptr));
}

Index Sweeper::call(SweepKernel kernel, Checking way) {
  const CheckingScope scope(way);
  return kernel(rule, sweep_, sweep_.output.cells, sweep_.output.cells);
}

void Sweeper::fill_ghosts(const Patch& patch, const Box& readers, Moment moment) const {
  const Domain& domain = pass.domain;
  for (int face = 0; face < 2 * domain.rank; ++face) {
    const Box sites = ghosts_beyond(readers, face, domain.present, domain.halo(1), domain.is_star);
    if (face >= 2 || program.kernels.has_ghost || domain.edges[face].is_constant) {
      program.kernels.fill_ghosts(rule, domain, patch, sites, moment);
      continue;
    }
    // The common case, kept fast: beyond a face of x, each column is a copy of another.
    for (Index x = sites.begin.x; x < sites.end.x; ++x) {
      Patch source = patch;
      source.origin.x += x - domain.map(0, x);
      keep_cells(sites.with(0, x, x + 1), source, patch);
    }
  }
}

void keep_cells(const Box& cells, const Patch& from, const Patch& to) {
  const auto copy_rows = [&, from, to](auto bytes) {
    for_each_point(cells.with(0, cells.begin.x, cells.begin.x + 1), [&](Point start) {
      std::memcpy(to.address(start), from.address(start), bytes);
    });
  };
  // Beside a face of x a row is a cell or two, and a copy of known size needs no call.
  const std::size_t bytes = cells.size().x * to.cell_bytes;
  if (bytes == 1) return copy_rows(std::integral_constant<std::size_t, 1>{});
  if (bytes == 4) return copy_rows(std::integral_constant<std::size_t, 4>{});
  if (bytes == 8) return copy_rows(std::integral_constant<std::size_t, 8>{});
  copy_rows(bytes);
}

void step_tile(Sweeper& sweeper, const Box& tile) {
  const Program& program = sweeper.program;
  const Pass& pass = sweeper.pass;
  const Domain& domain = pass.domain;
  const Patch output = program.output(pass);
  std::array<Patch, most_layers> inputs;
  for (std::size_t layer = 0; layer < program.cells.layers.size(); ++layer) {
    inputs[layer] = program.input(pass, layer);
  }

  // A plane at a time, so that the cells beside the faces are still in the cache.
  for (Index z = tile.begin.z; z < tile.end.z; ++z) {
    const Box plane = tile.with(2, z, z + 1);
    const Box updated = plane.within(domain.updated);
    const Box fast = pass.checked ? Box{} : updated.within(domain.inner);
    sweeper.sweep(fast, inputs.data(), output, pass.start);
    for_each_box_around(fast, updated, [&](const Box& rest) {
      program.kernels.step_cells(sweeper.rule, pass, rest);
    });
    for_each_box_around(updated, plane,
                        [&](const Box& held) { keep_cells(held, inputs[0], output); });
  }
  record(pass, 1, tile, output);
}

}  // namespace pskel::detail
