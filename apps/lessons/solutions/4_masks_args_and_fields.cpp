// The ways to reach a square are the sum of the ways to reach those that are one move from it.
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

int main() {
  pskel::Mask<int, 2> knight;
  for (const int one : {-1, 1}) {
    for (const int two : {-2, 2}) knight.add({one, two}, 1).add({two, one}, 1);
  }
  pskel::Array<int, 2> ways(8, 8);
  ways(0, 0) = 1;
  pskel::Stencil(knight, pskel::edge::constant(0), pskel::WeightedSum{}).run(ways, 6);
  lesson::check(ways(7, 7) == 108, "there are 108 ways");
}
