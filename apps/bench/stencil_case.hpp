// Measures one stencil: through the public `run`, by hand, and as a plain copy of its grid.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "bench/measure.hpp"
#include "bench/on_cpu.hpp"
#ifdef __CUDACC__
#include "bench/on_gpu.cuh"
#endif

namespace bench {

struct Workload {
  Extent extent;
  int steps;
};

// Grids of 1 GiB in floats, and enough steps for the deepest passes.
inline constexpr Workload gpu_plane{{16384, 16384}, 480};
inline constexpr Workload cpu_plane{{16000, 16000}, 48};
inline constexpr Extent odd_plane{16381, 16001};

// A number in [0, 1) that depends on the index alone.
PSKEL_INLINE float random_at(std::uint64_t index) {
  index = (index + 1) * 0x9e3779b97f4a7c15U;
  index = (index ^ index >> 29) * 0xbf58476d1ce4e5b9U;
  return static_cast<float>(index >> 40) / (1 << 24);
}

template <class Model>
struct Seed {
  typename Model::Cell* cells;
  float* field;

  PSKEL_FN bool operator()(std::int64_t index) const {
    cells[index] = Model::seed(random_at(index));
    if (Model::has_field) field[index] = random_at(~index) / 1024;
    return false;
  }
};

template <class Model>
struct Differs {
  const typename Model::Cell* left;
  const typename Model::Cell* right;

  PSKEL_FN bool operator()(std::int64_t index) const {
    return !Model::agree(left[index], right[index]);
  }
};

template <class T, int Rank>
pskel::Array<T, Rank> make_array(Extent extent) {
  if constexpr (Rank == 1) return pskel::Array<T, 1>(extent.width);
  if constexpr (Rank == 2) return pskel::Array<T, 2>(extent.width, extent.height);
  if constexpr (Rank == 3) return pskel::Array<T, 3>(extent.width, extent.height, extent.depth);
}

template <class T, int Rank>
pskel::Boundary<T, Rank> boundary_for(Wall wall) {
  namespace edge = pskel::edge;
  if (wall == Wall::zero) return edge::constant(T{});
  constexpr std::array rules{edge::fixed, edge::clamp, edge::periodic, edge::reflect, edge::mirror};
  return rules.at(static_cast<std::size_t>(wall));
}

template <class Model, class Machine>
class StencilCase {
 public:
  StencilCase(Machine machine, Wall wall, Extent extent)
      : machine_(machine),
        grid_(make_array<Cell, rank>(extent)),
        first_(make_array<Cell, rank>(extent)),
        second_(make_array<Cell, rank>(extent)),
        field_(make_array<float, rank>(Model::has_field ? extent : Extent{0})),
        hand_{{},
              extent,
              wall,
              Machine::cells(first_),
              Machine::cells(second_),
              Machine::cells(field_)} {}

  Result measure(int steps, const Settings& settings) {
    // The check comes first, and so warms everything up.
    const std::int64_t cells = hand_.extent.cells();
    machine_.count_if(cells, Seed<Model>{Machine::cells(grid_), Machine::cells(field_)});
    machine_.copy(hand_.out, Machine::cells(grid_), cells);
    turn();
    step_by_hand(steps, 0);
    const auto stencil = make_stencil();
    const pskel::Report report = stencil.run(grid_, steps, settings.options);
    const std::int64_t wrong =
        machine_.count_if(cells, Differs<Model>{Machine::cells(grid_), hand_.in});

    // One step takes as long as the next, so the slower codes are timed on fewer.
    const int some_steps =
        static_cast<int>(std::clamp<std::int64_t>((1LL << 31) / cells, 8, std::max(steps, 8)));
    const int runs = std::max(1, some_steps / steps);
    const int variant = fastest_variant(some_steps / 4);
    const auto work = static_cast<double>(cells);
    const auto running = [&](const auto& which) {
      return Job{work * steps * runs, [&] {
                   for (int done = 0; done < runs; ++done)
                     which.run(grid_, steps, settings.options);
                 }};
    };
    std::vector<Job> jobs{running(stencil),
                          {work * some_steps, [&] { copy(some_steps); }},
                          {work * some_steps, [&] { step_by_hand(some_steps, variant); }}};
    auto tuned = stencil;
    if (settings.tunes) {
      tuned.tune(grid_, settings.options, steps);
      jobs.push_back(running(tuned));
    }
    std::vector<Rate> rates = measure_rates(jobs, settings.repeats);
    rates.resize(4);

    std::string size = std::to_string(grid_.width());
    if (rank > 1) size += 'x' + std::to_string(grid_.height());
    if (rank > 2) size += 'x' + std::to_string(grid_.depth());
    return {"",       size,     steps,    report.engine, report.fused_steps, "Gcell/s", rates[0],
            rates[1], rates[2], rates[3], wrong};
  }

 private:
  using Cell = typename Model::Cell;
  static constexpr int rank = HandStep<Model>::rank;

  auto make_stencil() const {
    const pskel::Boundary<Cell, rank> boundary = boundary_for<Cell, rank>(hand_.wall);
    if constexpr (requires { Model{}.run_time_mask(); }) {
      return pskel::Stencil(Model{}.run_time_mask(), boundary, pskel::WeightedSum{});
    } else if constexpr (Model::has_field) {
      return pskel::Stencil(Model::mask, boundary, Model{}, field_);
    } else {
      return pskel::Stencil(Model::mask, boundary, Model{});
    }
  }

  void turn() { hand_.out = const_cast<Cell*>(std::exchange(hand_.in, hand_.out)); }

  void step_by_hand(int steps, int variant) {
    for (int done = 0; done < steps; ++done, turn()) machine_.step(hand_, variant);
    Machine::finish();
  }

  void copy(int times) {
    for (int done = 0; done < times; ++done, turn()) {
      machine_.copy(hand_.out, hand_.in, hand_.extent.cells());
    }
    Machine::finish();
  }

  int fastest_variant(int steps) {
    std::array<double, Machine::variants> seconds{};
    for (int variant = 0; variant < Machine::variants; ++variant) {
      step_by_hand(1, variant);  // CUDA loads a kernel at its first launch.
      seconds.at(variant) = seconds_for([&] { step_by_hand(steps, variant); });
    }
    return static_cast<int>(std::min_element(seconds.begin(), seconds.end()) - seconds.begin());
  }

  Machine machine_;
  pskel::Array<Cell, rank> grid_;
  pskel::Array<Cell, rank> first_;
  pskel::Array<Cell, rank> second_;
  pskel::Array<float, rank> field_;
  HandStep<Model> hand_;
};

template <class Model>
Case stencil_case(const char* name, Wall wall, Workload on_gpu, Workload on_cpu) {
  return {name, [=](const Settings& settings) {
            const auto [full, steps] = settings.on_gpu() ? on_gpu : on_cpu;
            const auto scaled = [&](int length) {
              const double least = 2 * HandStep<Model>::radius + 1;
              constexpr double most = std::numeric_limits<int>::max();
              return length == 1
                         ? 1
                         : static_cast<int>(std::clamp(length * settings.scale, least, most));
            };
            const Extent extent{scaled(full.width), scaled(full.height), scaled(full.depth)};
#ifdef __CUDACC__
            if (settings.on_gpu()) {
              return StencilCase<Model, OnGpu>({}, wall, extent).measure(steps, settings);
            }
#endif
            return StencilCase<Model, OnCpu>({settings.options.threads}, wall, extent)
                .measure(steps, settings);
          }};
}

}  // namespace bench
