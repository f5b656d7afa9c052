// Masks made at run time.
#include "differential/compare.hpp"

using namespace test;
using namespace pskel;

namespace {

// Up to nine offsets, lopsided more often than not.
template <class Weight, int Rank>
Mask<Weight, Rank> random_mask(std::uint32_t seed) {
  const auto from = [&](int least, int most) {
    return least + static_cast<int>(((seed = mix(seed, 1)) >> 8) % (most - least + 1));
  };
  Mask<Weight, Rank> mask;
  const int radius = from(0, 3);
  const bool is_star = from(0, 2) == 0;
  for (int left = from(0, 9); left > 0; --left) {
    Offset<Rank> offset;
    const int axis = from(0, Rank - 1);
    if (!is_star || axis == 0) offset.x = from(-radius, radius);
    if (Rank > 1 && (!is_star || axis == 1)) offset.y = from(-radius, radius);
    if (Rank > 2 && (!is_star || axis == 2)) offset.z = from(-radius, radius);
    mask.add(offset, from(1, 1000));
  }
  return mask;
}

struct ScrambleEntries : ScrambleWalls<StaticMask<1, 0, true>> {
  template <int Rank>
  PSKEL_FN std::uint32_t operator()(Neighbours<std::uint32_t, Rank> u,
                                    Neighbours<std::uint8_t, Rank> field,
                                    const Mask<int, Rank>& mask) const {
    std::uint32_t hash = mix_cell(u(Offset<Rank>()) + u.x() + 7 * u.y() + 1009 * u.z(), u.step());
    for (int k = 0; k < mask.size(); ++k) {
      hash = mix(hash, mask.weight(k) * u(mask.offset(k)) + field(mask.offset(k)));
    }
    return hash;
  }
};

template <int Rank>
void compare_entries() {
  run_trials<std::uint32_t, Rank>(3, Rank, without_strips, [](const Trial& trial, auto lay) {
    return Stencil(random_mask<int, Rank>(trial.seed), boundary_of<std::uint32_t, Rank>(trial),
                   ScrambleEntries{}, lay(random_array<std::uint8_t, Rank>(trial, 1)));
  });
}

}  // namespace

TEST_SUITE_BEGIN("differential masks");

TEST_CASE("a functor over a Mask, with a field and walls") {
  compare_entries<2>();
  compare_entries<3>();
}

// The weights sum to 1 and differ, and the cells have 32 bits, so that a wrong read still shows.
TEST_CASE("WeightedSum, over common shapes and others") {
  run_trials<std::int32_t, 2>(3, 4, every_gpu_engine, [](const Trial& trial, auto /*lay*/) {
    Mask<int, 2> offsets = random_mask<int, 2>(trial.seed);
    if (const std::size_t shape = trial.number / 4 % 4; shape < 3) {
      offsets = {};
      const int radius = shape == 2 ? 2 : 1;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          if (shape > 0 || dx * dy == 0) offsets.add({dx, dy}, 1);
        }
      }
    }
    Mask<float, 2> mask;
    const int size = offsets.size();
    for (int k = 0; k < size; ++k) mask.add(offsets.offset(k), 2.0 * (k + 1) / (size * (size + 1)));
    return Stencil(mask, boundary_of<std::int32_t, 2>(trial), WeightedSum{});
  });
}
