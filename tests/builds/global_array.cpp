// A global Array outlives main, and CUDA with it. It must still go quietly.
#include "support/functors.hpp"

const pskel::Array<int, 2> everlasting(1024, 1024);
const pskel::Stencil add(pskel::star<2, 1>, pskel::edge::clamp, test::AddField{},
                         everlasting.clone());

int main() {
  std::cout << add.run(everlasting, 3) << '\n';
  return everlasting(5, 5);
}
