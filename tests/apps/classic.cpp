// The two classic examples, against their twins in the new interface.
#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_CASE("each classic example draws what its twin draws" * doctest::test_suite("tools")) {
  const ScratchFolder folder;
  const auto picture = [](const std::string& name, int steps) {
    const Outcome outcome = run_app("classic-" + name + " 90 " + std::to_string(steps) +
                                    (device() == Device::cuda ? " gpu" : " cpu"));
    REQUIRE((outcome.status == 0 && outcome.err.empty()));
    return load<int, 2>(name + ".pgm");
  };
  for (const int steps : {7, 60}) {
    CHECK(largest_difference(picture("fur", steps), picture("fur-twin", steps)) == 0);
    CHECK(largest_difference(picture("cloud", steps), picture("cloud-twin", steps)) <= 1);
  }
  for (const std::string name : {"fur", "cloud"}) {
    CHECK(largest_difference(picture(name, 0), picture(name, 60)) > 200);
  }
  CHECK(holds(run_app("classic-fur many").err, "'many' is not a whole number"));
}
