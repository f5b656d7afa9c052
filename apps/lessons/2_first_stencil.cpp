// Lesson 2: a first stencil, and why it needs two buffers.
//
// A stencil is a map in which a cell may also read its neighbours. Here heat spreads along a rod:
// at each step a cell keeps half of its heat, and gets a quarter of each neighbour's.
#include <algorithm>
#include <iomanip>
#include <pskel/pskel.hpp>
#include <vector>

#include "lessons/lesson.hpp"

namespace {

// `u(0)` is the cell itself, and `u(-1)` and `u(1)` are its neighbours, all as they were before
// this step. The functor returns what the cell is to be after it.
struct Spread {
  PSKEL_FN float operator()(pskel::Neighbours<float, 1> u) const {
    return u(-1) / 4 + u(0) / 2 + u(1) / 4;
  }
};

using Rod = std::vector<float>;

// The same rule by hand. The two ends stay as they are.
void step_by_hand(const Rod& before, Rod& after) {
  for (std::size_t x = 1; x + 1 < before.size(); ++x) {
    after[x] = before[x - 1] / 4 + before[x] / 2 + before[x + 1] / 4;
  }
}

void print(const char* title, const Rod& rod) {
  std::cout << std::left << std::setw(12) << title << std::right << std::fixed
            << std::setprecision(1);
  for (const float cell : rod) std::cout << std::setw(6) << cell;
  std::cout << '\n';
}

bool is_symmetric(const Rod& rod) { return std::equal(rod.begin(), rod.end(), rod.rbegin()); }

}  // namespace

int main() {
  const Rod start{0, 0, 0, 0, 64, 0, 0, 0, 0};
  constexpr int steps = 3;
  print("at first", start);

  // It is tempting to write each result over its input. But then a cell reads a left neighbour that
  // is already new, and a right one that is still old. Heat races to the right. With several
  // threads, the result would even depend on which of them ran first.
  Rod one = start;
  for (int step = 0; step < steps; ++step) step_by_hand(one, one);
  print("one buffer", one);
  lesson::check(!is_symmetric(one), "with one buffer, the order of the loop shows in the result");

  // With two buffers, a step reads one and writes the other. Then they trade places. No cell of a
  // step depends on another of the same step, so all can be done at once.
  Rod two = start;
  Rod spare = start;
  for (int step = 0; step < steps; ++step) {
    step_by_hand(two, spare);
    std::swap(two, spare);
  }
  print("two buffers", two);
  lesson::check(is_symmetric(two), "with two, heat spreads evenly");

  // A Stencil keeps the second buffer for you. It is made of a mask, which says how far the functor
  // reads; a rule for the edges; and the functor.
  pskel::Array<float, 1> rod(start.size());
  std::ranges::copy(start, rod.begin());
  const pskel::Stencil heat(pskel::star<1, 1>, pskel::edge::fixed, Spread{});
  heat.run(rod, steps);
  print("pskel", {rod.begin(), rod.end()});
  lesson::check(std::ranges::equal(rod, two), "the skeleton gives the two-buffer result");
}

// Exercise: let each cell of a line of ints become the exclusive or of its two neighbours. Start
// from a single 1, and print 32 steps. How many cells are 1 after step n? Look at n in binary.
