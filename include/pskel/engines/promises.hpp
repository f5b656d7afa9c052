// Checks a stage's update on the CPU. The functor is called twice: as it is, and with the words
// hidden that it promised to read only at the centre. Where the promise is true and the functor is
// inlined, the compiler sees that the two are one, and nothing is left of the check.
#pragma once

#include "pskel/engines/rule.hpp"
#include "pskel/runtime/error.hpp"

namespace pskel::detail {

enum class Breach { read_elsewhere, changed_member, wrong_before };

// Throws the ShapeError that says which. `byte` is where the member lies in the cell.
[[noreturn]] __attribute__((cold)) void throw_breach(Breach breach, int stage, int byte, Point cell,
                                                     int rank);

// The words among `Chosen` that differ from the word `Lag` earlier in the other cell.
template <WordSet Chosen, int Lag = 0, class Cell, int... Numbers>
PSKEL_FLAT WordSet words_that_differ(const Cell& cell, const Cell& other,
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
  static constexpr WordNumbers<Cell> all = {};

  PSKEL_FLAT Breaches(const Cell& centre, const Cell& plain, const Cell& veiled)
      : read_elsewhere(words_that_differ<update.changed>(plain, veiled, all)),
        changed_member(words_that_differ<~(update.changed | update.before)>(plain, centre, all)),
        wrong_before(words_that_differ<update.before, update.lag>(plain, centre, all)) {}

  PSKEL_FLAT bool any() const { return (read_elsewhere | changed_member | wrong_before) != 0; }

  WordSet read_elsewhere;
  WordSet changed_member;
  WordSet wrong_before;
};

template <Reading Way, std::uint8_t Detours, class Rule, class Source>
PSKEL_FLAT typename Rule::Cell centre_of(const Source& source) {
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
        throw_breach(Breach::read_elsewhere, stage, 0, cell, Rule::rank);
      }
    }();
    const Breaches<Rule, Stage> found(centre_of<Way, Detours, Rule>(source), plain, veiled);
    const auto refuse = [&](Breach breach, WordSet words) {
      if (words == 0) return;
      throw_breach(breach, stage, words_in<Cell>.list[std::countr_zero(words)].offset, cell,
                   Rule::rank);
    };
    refuse(Breach::changed_member, found.changed_member);
    refuse(Breach::wrong_before, found.wrong_before);
    refuse(Breach::read_elsewhere, found.read_elsewhere);
  }
}

}  // namespace pskel::detail
