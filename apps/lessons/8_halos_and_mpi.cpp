// Lesson 8: halos and MPI. Run it alone, and then with `mpirun -n 4`.
//
// Processes on different machines share no memory. Each owns a part of the grid, and keeps copies
// of the cells just beyond it: its halo. Messages renew the halo. We do that by hand first.
#include <algorithm>
#include <pskel/pskel.hpp>
#ifdef PSKEL_HAS_MPI
#include <pskel/mpi.hpp>
#endif

#include "lessons/lesson.hpp"

namespace {

using Line = pskel::Array<unsigned, 1>;

constexpr int length = 1000;
constexpr int steps = 120;

// With integers, one wrong neighbour shows for ever.
struct Stir {
  PSKEL_FN unsigned operator()(pskel::Neighbours<unsigned, 1> u) const {
    return 3 * u(-1) + 5 * u(0) + 7 * u(1);
  }
};

struct Squares {
  PSKEL_FN unsigned operator()(int x) const { return x * x + 1; }
};

const pskel::Stencil stir(pskel::star<1, 1>, pskel::edge::clamp, Stir{});

// Two owners, who trade `halo` cells once in `round` steps.
Line by_halves(int halo, int round) {
  constexpr int half = length / 2;
  Line whole(length);
  pskel::generate(whole, Squares{});
  Line left(half + halo);
  Line right(halo + half);
  std::copy_n(&whole(0), half, &left(0));
  std::copy_n(&whole(half), half, &right(halo));

  for (int step = 0; step < steps; step += round) {
    std::copy_n(&right(halo), halo, &left(half));  // These two copies are the messages.
    std::copy_n(&left(half - halo), halo, &right(0));
    stir.run(left, round);
    stir.run(right, round);
  }
  std::copy_n(&left(0), half, &whole(0));
  std::copy_n(&right(halo), half, &whole(half));
  return whole;
}

void by_hand(const Line& expected) {
  lesson::check(std::ranges::equal(by_halves(1, 1), expected), "a halo of 1 cell lasts for 1 step");

  // The halo's far end has no true neighbour, so it goes wrong. The damage moves in by one cell a
  // step. A deeper halo buys time, and so fewer messages, at the price of some repeated work. It is
  // the very trade that lesson 6 made between cache and memory.
  lesson::check(std::ranges::equal(by_halves(10, 10), expected), "a halo of 10 lasts for 10 steps");
  lesson::check(!std::ranges::equal(by_halves(9, 10), expected), "a halo of 9 does not");
}

}  // namespace

int main() {
  const Line expected(length);
  pskel::generate(expected, Squares{});
  stir.run(expected, steps);

#ifdef PSKEL_HAS_MPI
  // Under mpirun, several processes run this program, and all make the same calls. A
  // DistributedArray gives each its part, and `run` chooses the halo and sends the messages.
  const pskel::MpiSession session;
  const pskel::DistributedArray<unsigned, 1> shared(MPI_COMM_WORLD, length);
  pskel::generate(shared, Squares{});
  const pskel::Report report = stir.run(shared, steps);
  const Line gathered = shared.gather();
  if (session.rank() != 0) return 0;

  by_hand(expected);
  std::cout << "Process 0 owns " << shared.local().size() << " cells. " << report << '\n';
  lesson::check(std::ranges::equal(gathered, expected),
                "the processes give the result of one process");
#else
  by_hand(expected);
  std::cout << "The part on MPI is skipped: install libopenmpi-dev, and build again.\n";
#endif
}

// Exercise: let the functor read two cells either way. How deep must the halo be for rounds of 6
// steps? Predict it, and then search for the least that works.
