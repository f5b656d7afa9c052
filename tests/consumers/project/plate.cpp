#include <pskel/pskel.hpp>

struct Diffuse {
  float alpha;
  PSKEL_FN float operator()(pskel::Neighbours<float, 2> u) const {
    return u(0, 0) + alpha * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
  }
};

int main() {
  pskel::Array<float, 2> plate(1024, 768);  // width, height; zeroed
  plate(512, 384) = 1000;
  pskel::Stencil heat(pskel::star<2, 1>, pskel::edge::clamp, Diffuse{0.2f});
  std::cout << heat.run(plate, 5000) << '\n';  // device, engine, Gcell/s
  pskel::save("plate.png", plate);
}
