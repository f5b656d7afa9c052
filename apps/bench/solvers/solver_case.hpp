// Measures one Solver through the public `run`, beside its hand-written code.
#pragma once

#include <vector>

#include "bench/solvers/loops.hpp"

namespace bench {

// The same cells twice: as pskel's structs, and as the hand-written code's arrays.
template <class Solver>
struct BothLayouts {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cell may be one number.
  static constexpr int components = sizeof(typename Solver::Cell) / sizeof(typename Solver::Real);

  typename Solver::Real* structs;
  Components<typename Solver::Real> arrays;
};

template <class Solver>
struct SeedLayouts : BothLayouts<Solver> {
  PSKEL_FN bool operator()(std::int64_t index) const {
    using Real = typename Solver::Real;
    for (int k = 0; k < this->components; ++k) {
      const Real value = Solver::seed(k, random_at(index));
      this->structs[index * this->components + k] = this->arrays.now[k][index] = value;
      if (!Solver::is_in_place) this->arrays.next[k][index] = value;
    }
    for (int k = 0; k < Solver::field_count; ++k) {
      const_cast<Real*>(this->arrays.fields[k])[index] = (1 + random_at(~index - k)) / 2;
    }
    return false;
  }
};

template <class Solver>
struct LayoutsDiffer : BothLayouts<Solver> {
  PSKEL_FN bool operator()(std::int64_t index) const {
    using Real = typename Solver::Real;
    constexpr Real tolerance = sizeof(Real) == 4 ? 3e-4 : 1e-11;
    for (int k = 0; k < this->components; ++k) {
      const Real by_hand = this->arrays.now[k][index];
      const Real distance = std::fabs(this->structs[index * this->components + k] - by_hand);
      if (std::isnan(distance) || distance > tolerance * (1 + std::fabs(by_hand))) return true;
    }
    return false;
  }
};

template <class Solver, class Machine>
Result measure_solver(Machine machine, Workload full, const Settings& settings) {
  using Real = typename Solver::Real;
  const Extent extent = scaled(full.extent, settings.scale, Solver::radius);
  const int steps = full.steps;
  auto grid = make_array<typename Solver::Cell, Solver::rank>(extent);
  const auto structs = [&] { return reinterpret_cast<Real*>(Machine::cells(grid)); };

  // Each array starts at its own place in a page, or they would fight for the same cache sets.
  Components<Real> arrays{{}, {}, {}, extent};
  std::vector<pskel::Array<Real, 1>> memory;
  const auto allocate = [&] {
    const std::int64_t offset = std::ssize(memory) * 69 * 256 / std::int64_t{sizeof(Real)};
    return Machine::cells(memory.emplace_back(extent.cells() + offset)) + offset;
  };
  for (int k = 0; k < BothLayouts<Solver>::components; ++k) {
    arrays.now[k] = allocate();
    if (!Solver::is_in_place) arrays.next[k] = allocate();
  }
  std::vector<typename Solver::Field> fields;
  for (int k = 0; k < Solver::field_count; ++k) {
    arrays.fields[k] = Machine::cells(fields.emplace_back(make_array<Real, Solver::rank>(extent)));
  }
  machine.count_if(extent.cells(), SeedLayouts<Solver>{{structs(), arrays}});

  const auto by_hand = [&](int count, int variant) {
    for (int step = 0; step < count; ++step, Solver::turn(arrays)) {
      solve_stage<Solver, 0>(machine, arrays, variant);
      if constexpr (Solver::stages > 1) solve_stage<Solver, 1>(machine, arrays, variant);
    }
    Machine::finish();
  };
  // The check comes first, and so warms everything up.
  const pskel::Report report =
      Solver::stencil(fields.data(), pskel::edge::fixed).run(grid, steps, settings.options);
  by_hand(steps, 0);
  const std::int64_t wrong =
      machine.count_if(extent.cells(), LayoutsDiffer<Solver>{{structs(), arrays}});

  const auto stencil = Solver::stencil(fields.data(), settings.solver_edge);
  const int variant = fastest_variant(solver_variants(machine), 2, by_hand);
  const double work = static_cast<double>(extent.cells()) * steps;
  std::vector<Job> jobs{{work, [&] { stencil.run(grid, steps, settings.options); }},
                        {work, [&] { by_hand(steps, variant); }}};
  auto tuned = stencil;
  if (settings.tunes) {
    tuned.tune(grid, settings.options, steps);
    jobs.push_back({work, [&] { tuned.run(grid, steps, settings.options); }});
  }
  std::vector<Rate> rates = measure_rates(jobs, settings.repeats);
  rates.resize(3);
  return {"", size_of(grid), steps,    report.engine, report.fused_steps, "Gcell/s", rates[0],
          {}, rates[1],      rates[2], wrong};
}

template <class Solver>
Case solver_case(const char* name, [[maybe_unused]] Extent on_gpu, Extent on_cpu) {
  return {name, [=](const Settings& settings) {
#ifdef __CUDACC__
            if (settings.on_gpu()) return measure_solver<Solver>(OnGpu{}, {on_gpu, 48}, settings);
#endif
            return measure_solver<Solver>(OnCpu{settings.options.threads}, {on_cpu, 12}, settings);
          }};
}

}  // namespace bench
