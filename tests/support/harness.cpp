#include "support/harness.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace test {

namespace fs = std::filesystem;

pskel::RunOptions on_device() { return {.device = device()}; }

std::optional<fs::path> data_folder(std::string_view name) {
  const char* const root = std::getenv("PSKEL_TEST_DATA");
  if (root != nullptr && *root != '\0') return fs::absolute(root) / name;
  skip("PSKEL_TEST_DATA is not set");
  return {};
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.is_open(), path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  REQUIRE((file << bytes).flush().good());
}

ScratchFolder::ScratchFolder() : before_(fs::current_path()) {
  std::string name = fs::temp_directory_path() / "pskel-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
  fs::current_path(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  fs::remove_all(path_, ignored);
}

long ScratchFolder::entries() const { return std::distance(fs::directory_iterator(path_), {}); }

CapturedLog::CapturedLog(pskel::LogLevel level)
    : level_before_(pskel::log_level()),
      sink_before_(pskel::set_log_sink([this](pskel::LogLevel kind, std::string_view message) {
        text_.append(to_string(kind)).append(": ").append(message).append("\n");
      })) {
  pskel::set_log_level(level);
}

CapturedLog::~CapturedLog() {
  pskel::set_log_level(level_before_);
  pskel::set_log_sink(std::move(sink_before_));
}

Variable::Variable(const char* name, const char* value) : name_(name) {
  if (const char* const before = std::getenv(name)) before_ = before;
  setenv(name, value, 1);
}

Variable::~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

Outcome run_command(const std::string& command) {
  const std::string here = fs::current_path();
  const ScratchFolder streams;
  // NOLINTNEXTLINE(bugprone-command-processor): the tests type commands as a user would.
  const int status = std::system(("(cd '" + here + "' && " + command + ") >out 2>err").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("out"), read_file("err")};
}

}  // namespace test
