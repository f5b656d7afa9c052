// The flags and the error handling that all the apps share.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <pskel/planning/options.hpp>
#include <string>
#include <vector>

#include "support/processes.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's own name.
class App;
}

namespace app {

std::string version();

class CommandLine {
 public:
  // Each line of `examples` is the flags of one.
  CommandLine(const std::string& name, const std::string& description, const std::string& examples);
  ~CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  // Each variable holds its default, and must last until `run` returns. A count is not negative.
  // Help shows no default of 0 or "". A name with no dashes stands for a bare argument.
  void add_text(const std::string& flag, const std::string& kind, std::string& value,
                const std::string& help);
  void add_count(const std::string& flag, std::int64_t& value, const std::string& help);
  void add_number(const std::string& flag, double& value, const std::string& help);
  void add_repeated(const std::string& flag, const std::string& kind,
                    std::vector<std::string>& values, const std::string& help);
  void add_switch(const std::string& flag, bool& value, const std::string& help);

  // Any other flag with a value: `take` gets its text.
  void add(const std::string& flag, const std::string& kind, const std::string& shown_default,
           const std::string& help, const std::function<void(const std::string&)>& take);

  // --device and --threads.
  void add_run_options(pskel::RunOptions& options);

  void need(const std::string& flag, const std::string& other);
  void exclude(const std::string& flag, const std::string& other);
  bool has(const std::string& flag) const;

  // Reads the flags, calls `body`, and returns the exit status. An error is one line on stderr.
  // All the processes must have been given the same flags.
  int run(int argc, char** argv, const std::function<void()>& body,
          const Processes& processes = {});

 private:
  std::unique_ptr<CLI::App> parser_;
};

}  // namespace app
