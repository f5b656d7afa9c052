// Lesson 3: boundaries, in pictures.
//
// A cell at the edge has neighbours that do not exist. The boundary says what it reads there. To
// see that, we slide a picture to the right and down, and watch what comes in from outside.
#include <algorithm>
#include <array>
#include <iomanip>
#include <pskel/pskel.hpp>
#include <string>

#include "lessons/lesson.hpp"

namespace {

struct Slide {
  PSKEL_FN char operator()(pskel::Neighbours<char, 2> u) const { return u(-3, -3); }
};

using Picture = pskel::Array<char, 2>;

struct Case {
  const char* name;
  pskel::Boundary<char, 2> boundary;
  std::string_view fourth_row;  // What the first row should have become.
};

std::string row_of(const Picture& picture, int y) {
  return {&picture(0, y), &picture(0, y) + picture.width()};
}

}  // namespace

int main() {
  Picture start(8, 7);
  std::ranges::copy(std::string_view("abcdefgh"
                                     "i###...."
                                     "j#......"
                                     "k##....."
                                     "l#......"
                                     "m#......"
                                     "n......."),
                    start.begin());

  namespace edge = pskel::edge;
  const std::array<Case, 6> cases{{
      // One value lies all around. For heat, that is a bath at a set temperature.
      {"constant", edge::constant('~'), "~~~abcde"},
      // The edge cell goes on for ever. Nothing flows through the wall: it is insulated.
      {"clamp", edge::clamp, "aaaabcde"},
      // What leaves on one side comes in on the other. The grid is a torus, and has no edge.
      {"periodic", edge::periodic, "fghabcde"},
      // A mirror stands at the outer side of the edge cell, and so shows that cell too.
      {"reflect", edge::reflect, "cbaabcde"},
      // A mirror stands in the middle of the edge cell.
      {"mirror", edge::mirror, "dcbabcde"},
      // Nothing is read outside. Cells within the mask's radius of an edge keep their values.
      {"fixed", edge::fixed, "k##ab..."},
  }};

  std::vector<Picture> pictures{start};
  std::cout << std::left << std::setw(11) << "at first";
  for (const Case& one : cases) {
    // The functor reads a corner, which a star lacks and a box has. `apply` takes one step into
    // another grid.
    pictures.emplace_back(start.width(), start.height());
    pskel::Stencil(pskel::box<2, 3>, one.boundary, Slide{}).apply(start, pictures.back());
    std::cout << std::setw(11) << one.name;
  }
  for (int y = 0; y < start.height(); ++y) {
    std::cout << '\n';
    for (const Picture& picture : pictures) std::cout << std::setw(11) << row_of(picture, y);
  }
  std::cout << "\n\n";

  for (std::size_t number = 0; number < cases.size(); ++number) {
    const Case& one = cases[number];
    lesson::check(row_of(pictures[number + 1], 3) == one.fourth_row,
                  std::string(one.name).append(" gives ").append(one.fourth_row));
  }
}

// Exercise: each face may have its own rule, through `Boundary::set`. Make a pipe of 16 x 9 cells
// that is periodic in x, with 100 degrees beyond its first row and 0 beyond its last. Let each cell
// become the mean of its four neighbours for 2000 steps. What temperatures do the rows settle at?
