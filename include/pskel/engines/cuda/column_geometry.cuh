// The constants of a column kernel, which follow from its rule and its shape.
#pragma once

#include <algorithm>

#include "pskel/engines/cuda/boards.cuh"
#include "pskel/engines/rule.hpp"

namespace pskel::detail {

// Towards one face, how far the levels before `End` read together.
template <class Rule, int End>
constexpr int reach_of_levels(int face) {
  if constexpr (End == 0) {
    return 0;
  } else {
    using Mask = typename Rule::template Declared<(End - 1) % Rule::stages>::MaskType;
    constexpr Footprint mask = footprint_of(Mask{});
    return reach_of_levels<Rule, End - 1>(face) + mask.reach[face];
  }
}

// The words that a level may read away from the centre.
template <class Rule, int Level>
inline constexpr WordSet shown_words = ~Rule::template update_at<Level % Rule::stages>.veiled();

template <class Rule, class Boards, int End>
constexpr int bytes_of_boards() {
  if constexpr (End == 0) {
    return 0;
  } else {
    return bytes_of_boards<Rule, Boards, End - 1>() + Boards::bytes(shown_words<Rule, End - 1>);
  }
}

template <class Rule, class Tuning>
struct ColumnGeometry {
  static constexpr VolumeShape shape = Tuning::shape;
  static constexpr int levels = shape.levels;
  static constexpr int width = shape.width;
  static constexpr int height = shape.height;
  static constexpr int rows = shape.rows;
  static constexpr int threads = width * height / rows;

  static constexpr Footprint reads = Rule::facts.reads;
  static constexpr int margin = *std::max_element(reads.reach, reads.reach + 4);
  static constexpr bool is_flat = reads.reach[4] + reads.reach[5] == 0;

  // A level trails the one before by so many planes. So its board is ready before the barrier.
  static constexpr int lag = std::max({reads.reach[4], reads.reach[5], 1});
  static constexpr int span = 2 * lag + 1;

  // Towards a face, how far so many levels read; and how many of the block's outer threads are then
  // left without their neighbours. The first level loses none, since its margin is loaded.
  template <int Levels, int Face>
  static constexpr int reach = reach_of_levels<Rule, Levels>(Face);
  template <int Levels, int Face>
  static constexpr int lost = reach<Levels, Face> - reach<1, Face>;

  using Boards = Board<typename Rule::Cell, width, height, margin>;
  static constexpr int margin_turns = larger((Boards::margin_sites + threads - 1) / threads, 1);
  template <int Level>
  static constexpr int board_start = bytes_of_boards<Rule, Boards, Level>();

  // One level of a leapfrog may be taken in place: see VolumeLayout::has_turned.
  static constexpr Update promise = Rule::template update_at<0>;
  static constexpr bool may_be_in_place = levels == 1 && promise.is_promised;
  static constexpr WordSet changed = promise.changed;
  static constexpr WordSet before = may_be_in_place ? promise.before : 0;
  static constexpr int now_to_before =
      before == 0 ? 0
                  : words_in<typename Rule::Cell>.list[std::countr_zero(before)].offset -
                        words_in<typename Rule::Cell>.list[std::countr_zero(changed)].offset;

  // There are two sets of boards, so that no thread writes one that a slower one still reads.
  static constexpr VolumeKernel facts{
      EngineKind::columns,
      levels,
      threads,
      {width - lost<levels, 0> - lost<levels, 1>, height - lost<levels, 2> - lost<levels, 3>, 1},
      reach<levels, 4> + levels* lag,
      2 * board_start<levels>,
      width* height};
};

}  // namespace pskel::detail
