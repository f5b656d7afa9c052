// Masks with a reach for each side, cells of mixed types, and stages that update in place.
#include "differential/compare.hpp"

namespace test {

// Words of four sizes, with no padding, whose bytes no device need keep.
struct Mixed {
  std::uint64_t wide;
  std::uint32_t now;
  std::uint32_t before;
  std::uint16_t narrow[2];
  std::uint8_t bytes[4];
};

template <>
inline constexpr bool is_slow_to_check<Mixed> = true;

template <>
PSKEL_FN inline Mixed cell_from<Mixed>(std::uint32_t hash) {
  const auto half = [=](int shift) { return static_cast<std::uint16_t>(hash >> shift); };
  const auto byte = [=](int shift) { return static_cast<std::uint8_t>(hash >> shift); };
  return {cell_from<std::uint64_t>(hash),
          mix(hash, 1),
          mix(hash, 2),
          {half(1), half(14)},
          {byte(2), byte(9), byte(15), byte(23)}};
}

template <>
PSKEL_FN inline std::uint32_t mix_cell<Mixed>(std::uint32_t hash, const Mixed& cell) {
  hash = mix(mix(mix_cell(hash, cell.wide), cell.now), cell.before);
  for (const std::uint16_t word : cell.narrow) hash = hash * 31 + word;
  for (const std::uint8_t word : cell.bytes) hash = hash * 31 + word;
  return mix(hash, 0);
}

}  // namespace test

using namespace test;
using namespace pskel;

namespace {

template <int Rank>
PSKEL_FN std::uint32_t mix_centre(Neighbours<Mixed, Rank> u) {
  return mix_cell(mix_cell(u.x() + 7 * u.y() + 1009 * u.z(), u.step()), read_at(u, 0));
}

// Changes `wide` and `bytes`, from the neighbours' `now` and a field.
template <class Mask>
struct Outward {
  PSKEL_FN Mixed operator()(Neighbours<Mixed, Mask::rank> u,
                            Neighbours<std::uint16_t, Mask::rank> field) const {
    const Mixed fresh =
        cell_from<Mixed>(mix_mask<Mask>(mix_mask<Mask, &Mixed::now>(mix_centre(u), u), field));
    Mixed cell = read_at(u, 0);
    cell.wide = fresh.wide;
    for (int n = 0; n < 4; ++n) cell.bytes[n] = fresh.bytes[n];
    return cell;
  }
};

// Changes `now`, from the neighbours' `wide` and `before`. It leaves the field out.
template <class Mask>
struct Inward {
  PSKEL_FN Mixed operator()(Neighbours<Mixed, Mask::rank> u) const {
    Mixed cell = read_at(u, 0);
    cell.now = mix_mask<Mask, &Mixed::wide, &Mixed::before>(mix_centre(u), u);
    return cell;
  }

  PSKEL_FN double change(Mixed before, Mixed after) const {
    return (before.now ^ after.now) % 1024;
  }
};

template <class Mask>
struct InwardWithWalls : Inward<Mask>, ScrambleWalls<Mask> {
  using Inward<Mask>::operator();
};

template <class Mask>
struct Leap : Inward<Mask> {
  PSKEL_FN Mixed operator()(Neighbours<Mixed, Mask::rank> u) const {
    Mixed cell = read_at(u, 0);
    cell.before = cell.now;
    cell.now = mix_mask<Mask, &Mixed::now, &Mixed::wide>(mix_centre(u), u);
    return cell;
  }
};

template <template <class> class Second, bool GoesFurther, class Mask, class Forward,
          class Backward>
void compare_staggered(Mask mask, Forward forward, Backward backward,
                       const std::set<std::string>& gpu_engines) {
  constexpr int rank = Mask::rank;
  run_trials<Mixed, rank, GoesFurther>(
      2 * Mask::radius, 60 + rank + Mask::radius, gpu_engines, [&](const Trial& trial, auto lay) {
        return Stencil(
            mask, boundary_of<Mixed, rank>(trial),
            chain(stage(forward, Outward<Forward>{}, in_place<&Mixed::wide, &Mixed::bytes>),
                  stage(backward, Second<Backward>{}, in_place<&Mixed::now>)),
            lay(random_array<std::uint16_t, rank>(trial, 1)));
      });
}

template <bool GoesFurther, class Mask>
void compare_leapfrog(Mask mask, const std::set<std::string>& gpu_engines) {
  run_trials<Mixed, Mask::rank, GoesFurther>(
      Mask::radius, 70 + Mask::rank, gpu_engines,
      [&](const Trial& trial, auto /*lay*/) {
        return Stencil(mask, boundary_of<Mixed, Mask::rank>(trial),
                       stage(mask, Leap<Mask>{}, leapfrog<&Mixed::now, &Mixed::before>));
      },
      {"leaning"});
}

}  // namespace

TEST_SUITE_BEGIN("differential stages");

TEST_CASE("two stages in place in a volume, each reaching one way") {
  compare_staggered<Inward, true>(star<3, 1>, star_reach<0, 1, 0, 1, 0, 1>,
                                  star_reach<-1, 0, -1, 0, -1, 0>, without_strips);
}

TEST_CASE("two stages in place on a plane, within a wider mask, and with walls") {
  compare_staggered<InwardWithWalls, false>(box<2, 2>, box_reach<-1, 1, 0, 1>,
                                            star_reach<-2, 0, -1, 0>, every_gpu_engine);
}

TEST_CASE("a leapfrog on a plane") { compare_leapfrog<true>(box<2, 1>, every_gpu_engine); }

TEST_CASE("a leapfrog in a volume") {
  compare_leapfrog<false>(star_reach<-2, 1, -1, 2, -2, 1>, without_strips);
}

TEST_CASE("a volume of single numbers, whose mask has no reach along z") {
  compare_with_sequential<ScrambleWalls, std::uint32_t>(box_reach<-2, 0, -1, 2, 0, 0>,
                                                        without_strips);
}
