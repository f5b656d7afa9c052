// pskel-info and pskel-bench.
#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

TEST_SUITE_BEGIN("tools");

TEST_CASE("pskel-info names each GPU, or says why there is none") {
  const Outcome outcome = run_app("info");
  CHECK(outcome.status == 0);
  CHECK(holds(outcome.out, std::to_string(cpu_info().vector_bits) + "-bit vectors"));
  CHECK(holds(outcome.out, gpus().empty() ? why_no_gpu() : gpus().front().name));
  CHECK(holds(outcome.out, "no CUDA") != built_with_cuda());
}

TEST_SUITE_BEGIN("benchmark");

TEST_CASE("every case of pskel-bench agrees with its hand-written kernel") {
  const std::string json = succeed("bench --scale 0.02 --repeats 1 --json");
  CHECK(holds(json, R"({"name": "heat", "size": )"));
  CHECK(holds(json, R"("wrong_cells": 0)"));
  CHECK(holds(json, "upload") == (device() == Device::cuda));
  CHECK(holds(succeed("bench --scale 0.01 --repeats 1 --cases hotspot"), "right"));
  CHECK(holds(run_app("bench --cases cold").err, "there is no case 'cold'"));
}
