// The 3D stars that a GPU takes with no rim, whatever their faces.
#include "differential/compare.hpp"

using namespace test;
using pskel::star;

TEST_SUITE_BEGIN("differential stacks");

TEST_CASE("a seven-point star") {
  constexpr auto mask = star<3, 1>;
  using Step = Scramble<std::remove_const_t<decltype(mask)>>;
  const auto make_stencil = [&](const Trial& trial, auto /*lay*/) {
    return pskel::Stencil(mask, boundary_of<std::uint32_t, 3>(trial), with_table<Step>(trial));
  };
  run_trials<std::uint32_t, 3>(1, 77, every_gpu_engine, make_stencil);
  if (way() != Way::whole) return;

  // With no walls at all, and rows of whole vectors, a GPU has a kernel of one more level.
  for (const pskel::detail::Point extent : {pskel::detail::Point{12, 7, 6}, {244, 67, 13}}) {
    for (const bool is_wrapped : {false, true}) {
      Trial trial = make_trials(3, 1, 78, false, every_gpu_engine).front();
      trial.extent = extent;
      trial.steps = 5;
      trial.faces.fill(pskel::edge::periodic);
      trial.probes.clear();
      const auto expected = random_array<std::uint32_t, 3>(trial, 0);
      const WrappedCopy<std::uint32_t, 3> wrapped(expected);
      const auto actual = is_wrapped ? wrapped.grid : expected.clone();
      auto stencil = make_stencil(trial, InOneProcess{});
      pskel::detail::Access::overrides(stencil) = trial.overrides;
      pskel::Probes<std::uint32_t, 3> probes({{1, 2, 3}});
      stencil.run(expected, 5, probes, {.device = pskel::Device::sequential});
      const pskel::Report report = stencil.run(actual, 5, probes, trial.options);
      require_equal(expected, actual);
      CHECK((device() != pskel::Device::cuda || report.fused_steps == 5));
    }
  }
}

TEST_CASE("a seven-point star of wide cells") {
  compare_with_sequential<Scramble, std::uint64_t>(star<3, 1>, every_gpu_engine);
}

// They have a loop of their own. Tiles of one plane try every distance from the faces of z.
TEST_CASE("blocks of wide cells that meet no wall, among blocks that do") {
  namespace edge = pskel::edge;
  constexpr auto mask = star<3, 1>;
  using Step = Scramble<std::remove_const_t<decltype(mask)>>;
  const auto make_stencil = [&](const Trial& trial, auto /*lay*/) {
    return pskel::Stencil(mask, boundary_of<std::uint64_t, 3>(trial), with_table<Step>(trial));
  };
  Trial trial = make_trials(3, 1, 79, false, every_gpu_engine).front();
  trial.options = on_device();
  trial.steps = trial.options.fused_steps = 4;
  trial.probes.clear();
  for (const auto face : {std::optional(edge::fixed), {edge::mirror}, {edge::clamp}, {}}) {
    for (const auto& [width, planes] : {std::pair{180, 1}, {181, 5}}) {
      trial.faces.fill(face);
      trial.extent = {width, 45, 20};
      trial.overrides.tile = {56, 12, planes};
      CAPTURE(describe(trial));
      const auto expected = random_array<std::uint64_t, 3>(trial, 0);
      const auto actual = expected.clone();
      auto stencil = make_stencil(trial, InOneProcess{});
      pskel::detail::Access::overrides(stencil) = trial.overrides;
      stencil.run(expected, 4, {.device = pskel::Device::sequential});
      const pskel::Report report = stencil.run(actual, 4, trial.options);
      require_equal(expected, actual);
      CHECK((device() != pskel::Device::cuda ||
             (report.engine == "strips" && report.fused_steps == 4)));
    }
  }
}
