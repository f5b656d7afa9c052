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
// A GPU checks the promise at every cell that it updates. The two calls stand in a loop, so that
// nvcc counts the functor once against its budget for inlining.
template <Reading Way, int Stage, class Rule, class Source>
__device__ __forceinline__ typename Rule::Result update_as_promised(const Rule& rule,
                                                                    const Source& source) {
  using Cell = typename Rule::Cell;
  using Found = Breaches<Rule, Stage>;
  const auto refuse = [&](const Found& found) __attribute__((always_inline)) {
    const Point cell = source.template surroundings<Layer<Cell, 0>>().position();
    rule.alarm.raise(found.fault(cell, WordNumbers<Cell>{}));
  };
  const Cell centre = centre_of<Way, 0, Rule>(source);
  Slots<Cell, 2> results;
#pragma unroll
  for (int turn = 0; turn < 2; ++turn) {
    results[turn] = rule.template update<Way, Detour::veiled, Stage>(source, Stage, nullptr,
                                                                     turn * Found::veiled_words);
  }
  const Cell plain = results[0];
  if (const Found found(centre, plain, plain); found.any()) refuse(found);
  if (Found(centre, plain, results[1]).read_elsewhere == 0) return plain;

  // Two copies of the functor might round differently. In this loop, both calls run one.
#pragma unroll 1
  for (int turn = 0; turn < 2; ++turn) {
    results[1] = rule.template update<Way, Detour::veiled, Stage>(source, Stage, nullptr,
                                                                  turn * Found::veiled_words);
    if (turn == 0) results[0] = results[1];
  }
  if (const Found found(centre, results[0], results[1]); found.any()) refuse(found);
  return plain;
}
#endif

}  // namespace pskel::detail
