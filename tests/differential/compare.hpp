// Runs random trials on the device under test, and compares each with `sequential`.
#pragma once

#include <set>
#include <string>
#include <tuple>

#include "differential/scramble.hpp"
#include "differential/trial.hpp"
#include "support/harness.hpp"

namespace test {

template <class T, int Rank>
pskel::Array<T, Rank> random_array(const Trial& trial, std::uint32_t salt) {
  const pskel::detail::Point extent = trial.extent;
  pskel::Array<T, Rank> array;
  if constexpr (Rank == 1) array = pskel::Array<T, 1>(extent.x);
  if constexpr (Rank == 2) array = pskel::Array<T, 2>(extent.x, extent.y);
  if constexpr (Rank == 3) array = pskel::Array<T, 3>(extent.x, extent.y, extent.z);
  fill_randomly(array.data(), array.size() * sizeof(T), trial.seed + salt);
  array.set_step(trial.first_step);
  return array;
}

template <class Cell, int Rank>
pskel::Boundary<Cell, Rank> boundary_of(const Trial& trial) {
  pskel::Boundary<Cell, Rank> boundary(pskel::edge::clamp);
  for (int face = 0; face < 2 * Rank; ++face) {
    if (const std::optional<pskel::edge::Rule> rule = trial.faces.at(face)) {
      boundary.set(static_cast<pskel::Face>(face), *rule);
    } else {
      boundary.set(static_cast<pskel::Face>(face),
                   pskel::edge::constant(cell_from<Cell>(trial.seed + face)));
    }
  }
  return boundary;
}

// A copy of a grid in the device's own memory, one cell past an aligned address.
template <class Cell, int Rank>
class WrappedCopy {
 public:
  explicit WrappedCopy(const pskel::Array<Cell, Rank>& original) {
    const auto wrap = [&](auto maker, Cell* cells) {
      if constexpr (Rank == 1) grid = maker(cells, original.width());
      if constexpr (Rank == 2) grid = maker(cells, original.width(), original.height());
      if constexpr (Rank == 3) {
        grid = maker(cells, original.width(), original.height(), original.depth());
      }
    };
    if (device() == pskel::Device::cuda) {
      on_gpu_ = pskel::DeviceBuffer<Cell>(original.size() + 1);
      pskel::copy_to_device(on_gpu_.span().subspan(1, original.size()), original.span());
      wrap([](auto... where) { return pskel::Array<Cell, Rank>::wrap_device(where...); },
           on_gpu_.data() + 1);
    } else {
      on_host_.assign(1, *original.begin());
      on_host_.insert(on_host_.end(), original.begin(), original.end());
      wrap([](auto... where) { return pskel::Array<Cell, Rank>::wrap(where...); }, &on_host_[1]);
    }
    grid.set_step(original.step());
  }

  pskel::Array<Cell, Rank> grid;

 private:
  std::vector<Cell> on_host_;
  pskel::DeviceBuffer<Cell> on_gpu_;
};

template <class Cell, int Rank>
pskel::Probes<Cell, Rank> probes_of(const Trial& trial) {
  std::vector<pskel::Position<Rank>> positions;
  for (const pskel::detail::Point point : trial.probes) {
    pskel::Position<Rank>& position = positions.emplace_back();
    position.x = static_cast<int>(point.x);
    position.y = static_cast<int>(point.y);
    position.z = static_cast<int>(point.z);
  }
  return pskel::Probes<Cell, Rank>(positions);
}

template <class Functor>
Functor with_table(const Trial& trial, std::uint32_t salt = 0) {
  Functor functor;
  functor.table = pskel::Args<std::uint32_t>(trial.extent.x);
  fill_randomly(functor.table.hostArray, trial.extent.x * sizeof(std::uint32_t), trial.seed + salt);
  return functor;
}

template <class Cell, int Rank>
void require_equal(const pskel::Array<Cell, Rank>& expected,
                   const pskel::Array<Cell, Rank>& actual) {
  REQUIRE(first_difference(expected.data(), actual.data(), actual.size(), sizeof(Cell)) == -1);
  REQUIRE(actual.step() == expected.step());
}

// Goes on from two equal grids by `apply` and by `run_until`.
template <class Stencil, class Cell, int Rank>
void compare_further(const Stencil& stencil, const Trial& trial,
                     const pskel::Array<Cell, Rank>& expected,
                     const pskel::Array<Cell, Rank>& actual) {
  const pskel::RunOptions sequential{.device = pskel::Device::sequential};
  const pskel::Array<Cell, Rank> applied = random_array<Cell, Rank>(trial, 9);
  stencil.apply(actual, applied, trial.options);
  require_equal(expected, actual);
  stencil.run(expected, 1, sequential);
  require_equal(expected, applied);

  const pskel::Norm norm = trial.seed % 3 == 0 ? pskel::Norm::rms : pskel::Norm::max;
  const pskel::Converge goal{0, 1 + trial.steps % 7, norm, 1 + trial.seed % 4};
  const double residual = stencil.run_until(expected, goal, sequential).residual;
  REQUIRE(stencil.run_until(applied, goal, trial.options).residual ==
          doctest::Approx(residual).epsilon(1e-12));
  require_equal(expected, applied);
}

// `gpu_engines` are those that the trials must reach on a GPU; on the CPU they must reach both.
template <class Cell, int Rank, bool GoesFurther = false, class MakeStencil>
void run_trials(int radius, std::uint32_t seed, const std::set<std::string>& gpu_engines,
                const MakeStencil& make_stencil) {
  std::set<std::string> engines;
  for (const Trial& trial : make_trials(Rank, radius, seed)) {
    auto stencil = make_stencil(trial);
    const pskel::Array<Cell, Rank> expected = random_array<Cell, Rank>(trial, 0);
    const WrappedCopy<Cell, Rank> wrapped(expected);
    const pskel::Array<Cell, Rank> actual = trial.is_wrapped ? wrapped.grid : expected.clone();
    pskel::Probes<Cell, Rank> expected_probes = probes_of<Cell, Rank>(trial);
    pskel::Probes<Cell, Rank> probes = expected_probes;
    stencil.run(expected, trial.steps, expected_probes, {.device = pskel::Device::sequential});
    pskel::detail::Access::overrides(stencil) = trial.overrides;
    const pskel::Report report = stencil.run(actual, trial.steps, probes, trial.options);

    INFO(describe(trial), ": ", to_string(report));
    require_equal(expected, actual);
    REQUIRE(actual.step() == trial.first_step + trial.steps);
    for (int probe = 0; probe < probes.size(); ++probe) {
      REQUIRE(std::ssize(probes.trace(probe)) == trial.steps);
      REQUIRE(first_difference(expected_probes.trace(probe).data(), probes.trace(probe).data(),
                               trial.steps, sizeof(Cell)) == -1);
    }
    REQUIRE((trial.options.fused_steps == 0 || report.fused_steps <= trial.options.fused_steps));
    engines.insert(report.engine);
    if constexpr (GoesFurther) compare_further(stencil, trial, expected, actual);
  }
  const std::set<std::string> cpu_engines{"rings", "rows"};
  const std::set<std::string>& wanted = device() == pskel::Device::cuda ? gpu_engines : cpu_engines;
  CHECK(std::vector(engines.begin(), engines.end()) == std::vector(wanted.begin(), wanted.end()));
}

template <template <class> class Functor, class Cell, class... Fields, class Mask>
void compare_with_sequential(Mask mask, const std::set<std::string>& gpu_engines) {
  const std::uint32_t seed =
      sizeof(Cell) + 100 * Mask::radius + 1000 * Mask::is_star + 10000 * Mask::rank;
  constexpr bool goes_further = std::is_same_v<Cell, std::uint32_t> && Mask::radius == 1;
  run_trials<Cell, Mask::rank, goes_further>(
      Mask::radius, seed, gpu_engines, [&](const Trial& trial) {
        return pskel::Stencil(mask, boundary_of<Cell, Mask::rank>(trial),
                              with_table<Functor<Mask>>(trial),
                              random_array<Fields, Mask::rank>(trial, sizeof(Fields))...);
      });
}

inline const std::set<std::string> every_gpu_engine{"direct", "strips", "tiles"};
inline const std::set<std::string> without_strips{"direct", "tiles"};

}  // namespace test
