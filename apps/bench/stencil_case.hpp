// Measures one stencil: through the public `run`, by hand, and as a plain copy of its grid.
#pragma once

#include "bench/hand_run.hpp"

namespace bench {

template <class T, int Rank>
pskel::Boundary<T, Rank> boundary_for(Wall wall) {
  namespace edge = pskel::edge;
  if (wall == Wall::zero) return edge::constant(T{});
  constexpr std::array rules{edge::fixed, edge::clamp, edge::periodic, edge::reflect, edge::mirror};
  return rules.at(static_cast<std::size_t>(wall));
}

template <class Model, int Rank>
auto make_stencil(Wall wall, [[maybe_unused]] const pskel::Array<float, Rank>& field) {
  const auto boundary = boundary_for<typename Model::Cell, Rank>(wall);
  if constexpr (requires { Model{}.run_time_mask(); }) {
    return pskel::Stencil(Model{}.run_time_mask(), boundary, pskel::WeightedSum{});
  } else if constexpr (Model::has_field) {
    return pskel::Stencil(Model::mask, boundary, Model{}, field);
  } else {
    return pskel::Stencil(Model::mask, boundary, Model{});
  }
}

template <class Model, class Machine>
Result measure_stencil(Machine machine, Wall wall, Workload full, const Settings& settings) {
  const int steps = full.steps;
  HandRun<Model, Machine> hand(machine, wall,
                               scaled(full.extent, settings.scale, HandStep<Model>::radius));

  // The check comes first, and so warms everything up.
  const auto stencil = make_stencil<Model>(wall, hand.field);
  const pskel::Report report = stencil.run(hand.grid, steps, settings.options);
  const std::int64_t wrong = hand.wrong_cells_after(steps);

  const int runs = std::max(1, hand.some_of(steps) / steps);
  const auto running = [&](const auto& which) {
    return Job{static_cast<double>(hand.grid.size()) * steps * runs, [&] {
                 for (int done = 0; done < runs; ++done)
                   which.run(hand.grid, steps, settings.options);
               }};
  };
  std::vector<Job> jobs = hand.jobs(hand.some_of(steps));
  jobs.push_back(running(stencil));
  auto tuned = stencil;
  if (settings.tunes) {
    tuned.tune(hand.grid, settings.options, steps);
    jobs.push_back(running(tuned));
  }
  std::vector<Rate> rates = measure_rates(jobs, settings.repeats);
  rates.resize(4);
  return {"",        size_of(hand.grid), steps,    report.engine, report.fused_steps,
          "Gcell/s", rates[2],           rates[0], rates[1],      rates[3],
          wrong};
}

template <class Model>
Case stencil_case(const char* name, Wall wall, [[maybe_unused]] Workload on_gpu, Workload on_cpu) {
  return {name, [=](const Settings& settings) {
#ifdef __CUDACC__
            if (settings.on_gpu()) return measure_stencil<Model>(OnGpu{}, wall, on_gpu, settings);
#endif
            return measure_stencil<Model>(OnCpu{settings.options.threads}, wall, on_cpu, settings);
          }};
}

}  // namespace bench
