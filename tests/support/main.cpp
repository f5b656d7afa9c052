// Runs doctest, with more flags: --device=NAME, --way=NAME, --brief, and --sanitizer=PROGRAM
// --tool=NAME.
#define DOCTEST_CONFIG_IMPLEMENT
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "support/harness.hpp"
#ifdef PSKEL_HAS_MPI
#include <pskel/distributed/session.hpp>
#endif

namespace {

constexpr int skipped_status = 77;  // What CTest is told to take as a skip.

pskel::Device chosen_device = pskel::Device::openmp;
test::Way chosen_way = test::Way::whole;
int rank_count = 1;
bool brief = false;
bool skipped = false;

int report_missing(const std::string& reason) {
  const char* const required = std::getenv("PSKEL_REQUIRE_GPU");
  const bool must_fail = required != nullptr && std::string_view(required) == "1";
  std::cout << (must_fail ? "PSKEL_REQUIRE_GPU=1, but " : "Skipped: ") << reason << '\n';
  return must_fail ? EXIT_FAILURE : skipped_status;
}

// Starts this program anew under compute-sanitizer. CTest could, but it could not then skip.
int restart_under(std::string sanitizer, std::string tool, std::vector<char*> arguments) {
  std::string fail_on_error = "--error-exitcode=1";
  arguments.insert(arguments.begin(), {sanitizer.data(), tool.data(), fail_on_error.data()});
  arguments.push_back(nullptr);
  execv(sanitizer.c_str(), arguments.data());
  return report_missing("there is no compute-sanitizer");
}

}  // namespace

pskel::Device test::device() { return chosen_device; }
test::Way test::way() { return chosen_way; }
int test::ranks() { return rank_count; }
bool test::is_brief() { return brief; }

void test::skip(std::string_view reason) {
  std::cout << "Skipped: " << reason << '\n';
  skipped = true;
}

int main(int argc, char** argv) {
  std::string sanitizer;
  std::string tool;
  std::vector<char*> others;
  for (char* const letters : std::span(argv, argc)) {
    const std::string_view argument = letters;
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--device=")) chosen_device = pskel::parse_device(value);
    if (argument == "--way=slabs") chosen_way = test::Way::slabs;
    if (argument == "--way=hybrid") chosen_way = test::Way::hybrid;
    if (argument == "--way=ranks") chosen_way = test::Way::ranks;
    if (argument == "--brief") brief = true;
    if (argument.starts_with("--sanitizer=")) {
      sanitizer = value;
    } else if (argument.starts_with("--tool=")) {
      tool = argument;
    } else {
      others.push_back(letters);
    }
  }
  if (chosen_device == pskel::Device::cuda && pskel::gpus().empty()) {
    return report_missing(pskel::why_no_gpu());
  }
  if (!sanitizer.empty()) return restart_under(sanitizer, tool, others);
#ifdef PSKEL_HAS_MPI
  std::optional<pskel::MpiSession> session;
  if (chosen_way == test::Way::ranks) rank_count = session.emplace().ranks();
#endif
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && skipped ? skipped_status : status;
}
