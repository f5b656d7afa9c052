// What a stage promises to leave alone, as sets of a cell's words.
#pragma once

#include "pskel/containers/mask.hpp"
#include "pskel/containers/words.hpp"
#include "pskel/engines/stages.hpp"

namespace pskel::detail {

template <auto... Members>
struct InPlace {};

template <auto Now, auto Before>
struct Leapfrog {};

struct Update {
  bool is_promised = false;
  WordSet changed = ~WordSet{0};  // The words that the stage works out.

  // A leapfrog: each of these takes the old value of the word whose number is `lag` lower.
  WordSet before = 0;
  int lag = 0;

  // The words that are read only at the centre, and so may be written over.
  constexpr WordSet veiled() const { return !is_promised ? 0 : before != 0 ? before : changed; }
};

template <class T>
struct Wrapped {
  T value;
};

// A constant expression cannot ask for a member's offset. So this marks one word of a cell at a
// time, and counts the marks that show in the member. It gives 0 if the member shares a word.
template <class Cell, auto Member>
constexpr WordSet words_of_member() {
  using Type = std::remove_reference_t<decltype(std::declval<Cell&>().*Member)>;
  WordSet words = 0;
  for (int number = 0; number < words_in<Cell>.count; ++number) {
    const Word word = words_in<Cell>.list[number];
    std::array<unsigned char, sizeof(Cell)> marked{};
    for (int byte = 0; byte < word.bytes; ++byte) marked[word.offset + byte] = 1;
    const Cell cell = std::bit_cast<Cell>(marked);
    const auto seen = std::bit_cast<std::array<unsigned char, sizeof(Type)>>(cell.*Member);
    int marks = 0;
    for (std::size_t byte = 0; byte < seen.size(); ++byte) {
      if (has_value_at<Wrapped<Type>>[byte]) marks += seen[byte];
    }
    if (marks != 0 && marks != word.bytes) return 0;
    if (marks != 0) words |= WordSet{1} << number;
  }
  return words;
}

template <class Cell, auto Member>
concept HasMember =
    std::is_member_object_pointer_v<decltype(Member)> && requires(Cell cell) { cell.*Member; };

// Whether the engines can tell a member from the rest of the cell, and from its padding.
template <class Cell, auto Member>
concept CanTellApart = !words_in<Cell>.holds_padding && words_of_member<Cell, Member>() != 0;

template <class Cell, auto... Members>
constexpr Update update_of(InPlace<Members...> /*promise*/) {
  return {true, (WordSet{0} | ... | words_of_member<Cell, Members>())};
}

template <class Cell, auto Now, auto Before>
constexpr Update update_of(Leapfrog<Now, Before> /*promise*/) {
  const WordSet now = words_of_member<Cell, Now>();
  const WordSet before = words_of_member<Cell, Before>();
  return {true, now, before, std::countr_zero(before) - std::countr_zero(now)};
}

// What a link of a chain declares. A plain functor has the Stencil's mask, and promises nothing.
template <class Link, class Mask, class Cell>
struct Declarations {
  using MaskType = Mask;
  static constexpr Update update = {};
};

template <class OwnMask, class Functor, class Promise, class Mask, class Cell>
struct Declarations<DeclaredStage<OwnMask, Functor, Promise>, Mask, Cell> {
  using MaskType = OwnMask;
  static constexpr Update update = [] {
    if constexpr (std::is_void_v<Promise>) {
      return Update{};
    } else {
      return update_of<Cell>(Promise{});
    }
  }();
};

// What the stages of a step declare together.
struct StepFacts {
  Footprint reads = {};                // It encloses all their masks.
  std::array<int, 6> step_reach = {};  // How far they read together, towards each face.
  int updates = 0;
  Update leapfrog = {};  // That of a stage which is one.
};

template <class Functor, class Mask, class Cell, int Stage = 0>
constexpr StepFacts facts_of_step() {
  if constexpr (Stage == stage_count<Functor> || !is_static_mask<Mask>) {
    return {};
  } else {
    using Own = Declarations<LinkOf<Stage, Functor>, Mask, Cell>;
    StepFacts facts = facts_of_step<Functor, Mask, Cell, Stage + 1>();
    const Footprint mask = footprint_of(typename Own::MaskType{});
    for (int face = 0; face < 6; ++face) {
      facts.reads.reach[face] = larger(facts.reads.reach[face], mask.reach[face]);
      facts.step_reach[face] += mask.reach[face];
    }
    facts.reads.is_star = facts.reads.is_star && mask.is_star;
    facts.reads.points = larger(facts.reads.points, mask.points);
    facts.updates += Own::update.is_promised ? 1 : 0;
    if (Own::update.before != 0) facts.leapfrog = Own::update;
    return facts;
  }
}

}  // namespace pskel::detail
