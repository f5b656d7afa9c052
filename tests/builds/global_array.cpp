// A global Array outlives main, and CUDA with it. It must still go quietly.
#include "support/functors.hpp"

const pskel::Array<int, 2> grid(1024, 1024);
const pskel::Stencil add(pskel::star<2, 1>, pskel::edge::clamp, test::AddField{}, grid.clone());

int main() {
  pskel::set_log_level(pskel::LogLevel::warning);
  std::cout << add.run(grid, 3) << '\n';
  return grid(5, 5);
}
