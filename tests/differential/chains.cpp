// Chains of stages, and the change that run_until measures.
#include "differential/compare.hpp"

using namespace test;
using pskel::box, pskel::star;

namespace {

// Only one stage has walls of its own, so a stage that took another's would show.
template <class Mask>
auto two_stages(const Trial& trial) {
  return pskel::chain(with_table<ScrambleWalls<Mask>>(trial, 1),
                      with_table<Scramble<Mask>>(trial, 2));
}

}  // namespace

TEST_SUITE_BEGIN("differential chains");

TEST_CASE("two stages on a plane, with a field") {
  run_trials<std::uint32_t, 2, true>(2, 51, every_gpu_engine, [](const Trial& trial, auto lay) {
    return pskel::Stencil(star<2, 1>, boundary_of<std::uint32_t, 2>(trial),
                          two_stages<pskel::StaticMask<2, 1, true>>(trial),
                          lay(random_array<std::uint16_t, 2>(trial, 1)));
  });
}

TEST_CASE("two stages in a volume") {
  run_trials<std::uint32_t, 3, true>(2, 52, every_gpu_engine, [](const Trial& trial, auto /*lay*/) {
    return pskel::Stencil(star<3, 1>, boundary_of<std::uint32_t, 3>(trial),
                          two_stages<pskel::StaticMask<3, 1, true>>(trial));
  });
}

TEST_CASE("three stages on a line, two of them in a chain of their own") {
  using Mask = pskel::StaticMask<1, 1, true>;
  run_trials<std::uint64_t, 1, true>(3, 53, every_gpu_engine, [](const Trial& trial, auto /*lay*/) {
    return pskel::Stencil(
        Mask{}, boundary_of<std::uint64_t, 1>(trial),
        pskel::chain(two_stages<Mask>(trial), with_table<ScrambleWalls<Mask>>(trial, 3)));
  });
}
