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

// Its `before` comes first, and is narrower than the cell's first word.
struct Ripple {
  std::uint32_t medium;
  std::uint16_t before;
  std::uint16_t now;
};

template <>
inline constexpr bool is_slow_to_check<Ripple> = true;

template <>
PSKEL_FN inline Ripple cell_from<Ripple>(std::uint32_t hash) {
  return {mix(hash, 1), static_cast<std::uint16_t>(hash), static_cast<std::uint16_t>(hash >> 13)};
}

struct Twins {
  Mixed first;
  Mixed second;
};

template <>
inline constexpr bool is_slow_to_check<Twins> = true;

template <>
PSKEL_FN inline Twins cell_from<Twins>(std::uint32_t hash) {
  return {cell_from<Mixed>(hash), cell_from<Mixed>(mix(hash, 3))};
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

template <class Mask>
struct Spread {
  PSKEL_FN Ripple operator()(Neighbours<Ripple, 3> u) const {
    const Ripple cell = u(0, 0, 0);
    const std::uint32_t hash = mix_cell(cell.before + u.x() + 7 * u.y() + 1009 * u.z(), u.step());
    return {
        cell.medium, cell.now,
        static_cast<std::uint16_t>(mix_mask<Mask, &Ripple::now, &Ripple::medium>(hash, u) >> 9)};
  }
};

// As in a lattice Boltzmann model, each word comes from another neighbour.
struct Gather {
  PSKEL_FN Twins operator()(Neighbours<Twins, 3> u, Neighbours<std::uint16_t, 3> field) const {
    std::uint32_t hash = mix_cell(u.x() + 7 * u.y() + 1009 * u.z(), u.step());
    hash = mix(mix_cell(hash, u(-1, -1, -1).first.wide), u(1, 1, 1).first.now);
    hash = mix(mix(hash, u(1, -1, 0).first.narrow[1]), u(0, 1, -1).first.bytes[2]);
    hash = mix(mix_cell(hash, u(-1, 0, 1).second), field(1, -1, 1) + 3 * field(-1, 1, -1));
    return {cell_from<Mixed>(hash), u(0, 0, 0).first};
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

}  // namespace

TEST_SUITE_BEGIN("differential stages");

TEST_CASE("two stages in place in a volume, each reaching one way") {
  compare_staggered<Inward, true>(star<3, 1>, star_reach<0, 1, 0, 1, 0, 1>,
                                  star_reach<-1, 0, -1, 0, -1, 0>, with_columns);
}

TEST_CASE("two stages in place on a plane, within a wider mask, and with walls") {
  compare_staggered<InwardWithWalls, false>(box<2, 2>, box_reach<-1, 1, 0, 1>,
                                            star_reach<-2, 0, -1, 0>, every_gpu_engine);
}

TEST_CASE("a leapfrog on a plane") {
  run_trials<Mixed, 2, true>(1, 72, every_gpu_engine,
                             [&](const Trial& trial, auto /*lay*/) {
                               return Stencil(box<2, 1>, boundary_of<Mixed, 2>(trial),
                                              stage(box<2, 1>, Leap<StaticMask<2, 1, false>>{},
                                                    leapfrog<&Mixed::now, &Mixed::before>));
                             },
                             {"leaning"});
}

TEST_CASE("a leapfrog in a volume, under a wide mask") {
  using Wide = ReachMask<true, -3, 1, -1, 2, -2, 3>;
  run_trials<Ripple, 3>(
      3, 73, with_columns,
      [&](const Trial& trial, auto /*lay*/) {
        return Stencil(Wide{}, boundary_of<Ripple, 3>(trial),
                       stage(Wide{}, Spread<Wide>{}, leapfrog<&Ripple::now, &Ripple::before>));
      },
      {"leaning"});
}

TEST_CASE("a volume of single numbers with a field, whose mask has no reach along z") {
  compare_with_sequential<Scramble, std::uint64_t, std::uint8_t>(box_reach<-2, 0, -1, 2, 0, 0>,
                                                                 with_columns);
}

TEST_CASE("a volume of large cells, whose mask has corners") {
  run_trials<Twins, 3>(1, 74, {"direct", "planes", "tiles"}, [&](const Trial& trial, auto lay) {
    return Stencil(box<3, 1>, boundary_of<Twins, 3>(trial), Gather{},
                   lay(random_array<std::uint16_t, 3>(trial, 1)));
  });
}
