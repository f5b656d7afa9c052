// Checks a stage's update. The functor is called twice: as it is, and with the words
// hidden that it promised to read only at the centre. Where the promise is true and the functor is
// inlined, the compiler sees that the two are one, and nothing is left of the check.
#pragma once

#include "pskel/engines/rule.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {

// The words among `Chosen` that differ from the word `Lag` earlier in the other cell.
template <WordSet Chosen, int Lag = 0, class Cell, int... Numbers>
PSKEL_FN PSKEL_FLAT WordSet words_that_differ(const Cell& cell, const Cell& other,
                                              std::integer_sequence<int, Numbers...> /*all*/) {
  return (
      WordSet{0} | ... |
      (WordSet{
           WordOf<Cell, Numbers>::is_in(Chosen) &&
           WordOf<Cell, Numbers>::get(cell) !=
               WordOf<Cell, Numbers - (WordOf<Cell, Numbers>::is_in(Chosen) ? Lag : 0)>::get(other)}
       << Numbers));
}

// For each Breach, the words that show it.
template <class Rule, int Stage>
struct Breaches {
  using Cell = typename Rule::Cell;
  static constexpr Update update = Rule::template update_at<Stage>;
  static constexpr WordSet veiled_words = update.veiled();
  using All = WordNumbers<Cell>;

  PSKEL_FN PSKEL_FLAT Breaches(const Cell& centre, const Cell& plain, const Cell& veiled)
      : read_elsewhere(words_that_differ<update.changed>(plain, veiled, All{})),
        changed_member(words_that_differ<~(update.changed | update.before)>(plain, centre, All{})),
        wrong_before(words_that_differ<update.before, update.lag>(plain, centre, All{})) {}

  PSKEL_FN PSKEL_FLAT bool any() const {
    return (read_elsewhere | changed_member | wrong_before) != 0;
  }

  // The first of them, if there is any.
  template <int... Numbers>
  PSKEL_FN PSKEL_FLAT Fault fault(Point cell,
                                  std::integer_sequence<int, Numbers...> /*all*/) const {
    const WordSet words = changed_member != 0 ? changed_member : wrong_before;
    const Breach breach = changed_member != 0 ? Breach::changed_member
                          : wrong_before != 0 ? Breach::wrong_before
                                              : Breach::read_elsewhere;
    const WordSet first = words & -words;
    const int byte =
        (0 + ... + (WordOf<Cell, Numbers>::is_in(first) ? WordOf<Cell, Numbers>::offset : 0));
    return Fault::of_promise(breach, Stage, byte, cell, Rule::rank);
  }

  WordSet read_elsewhere;
  WordSet changed_member;
  WordSet wrong_before;
};

template <Reading Way, std::uint8_t Detours, class Rule, class Source>
PSKEL_FN PSKEL_FLAT typename Rule::Cell centre_of(const Source& source) {
  return source.template surroundings<Layer<typename Rule::Cell, 0>>().read({}, Way, Detours);
}

// Both calls run the very same instructions, or they might round differently.
template <Reading Way, std::uint8_t Detours, class Rule, class Source>
__attribute__((noinline)) typename Rule::Result update_once(const Rule& rule, const Source& source,
                                                            int stage,
                                                            const volatile WordSet& veiled) {
  return rule.template update < Way, Detours | Detour::veiled > (source, stage, nullptr, veiled);
}

// Throws if the stage breaks its promise at this cell.
template <Reading Way, std::uint8_t Detours = 0, int Stage = 0, class Rule, class Source>
void check_promise(const Rule& rule, const Source& source, int stage, Point cell) {
  if constexpr (Stage + 1 < Rule::stages) {
    if (stage != Stage) return check_promise<Way, Detours, Stage + 1>(rule, source, stage, cell);
  }
  if constexpr (constexpr Update update = Rule::template update_at<Stage>; update.is_promised) {
    using Cell = typename Rule::Cell;
    volatile WordSet hidden = 0;
    const Cell plain = update_once<Way, Detours>(rule, source, stage, hidden);
    hidden = update.veiled();
    const Cell veiled = [&] {
      try {
        return update_once<Way, Detours>(rule, source, stage, hidden);
      } catch (const ShapeError&) {  // A hidden word served as an index.
        throw_fault(Fault::of_promise(Breach::read_elsewhere, stage, 0, cell, Rule::rank));
      }
    }();
    const Breaches<Rule, Stage> found(centre_of<Way, Detours, Rule>(source), plain, veiled);
    if (found.any()) throw_fault(found.fault(cell, WordNumbers<Cell>{}));
  }
}

#ifdef __CUDACC__
// A GPU checks the promise at every cell that it updates.
template <Reading Way, int Stage, class Rule, class Source>
__device__ __forceinline__ typename Rule::Result update_as_promised(const Rule& rule,
                                                                    const Source& source) {
  using Cell = typename Rule::Cell;
  constexpr WordSet veiled = Breaches<Rule, Stage>::veiled_words;
  const Cell centre = centre_of<Way, 0, Rule>(source);
  const Cell plain = rule.template update<Way, Detour::veiled, Stage>(source, Stage);
  const Cell hidden =
      rule.template update<Way, Detour::veiled, Stage>(source, Stage, nullptr, veiled);
  if (!Breaches<Rule, Stage>(centre, plain, hidden).any()) return plain;

  // Two copies of the functor might round differently. In this loop, both calls run one.
  Slots<Cell, 1> first;
#pragma unroll 1
  for (int turn = 0; turn < 2; ++turn) {
    const Cell result =
        rule.template update<Way, Detour::veiled, Stage>(source, Stage, nullptr, turn * veiled);
    if (turn == 0) first[0] = result;
    if (const Breaches<Rule, Stage> found(centre, first[0], result); found.any()) {
      const Point cell = source.template surroundings<Layer<Cell, 0>>().position();
      rule.alarm.raise(found.fault(cell, WordNumbers<Cell>{}));
    }
  }
  return plain;
}
#endif

}  // namespace pskel::detail
