#include "support/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <pskel/version.hpp>
#include <sstream>

#include "support/interrupt.hpp"
#include "support/values.hpp"

namespace app {
namespace {

constexpr int bad_usage = 2;
constexpr int most_threads = 4096;

void complain(const std::string& program, std::string message) {
  // A file's name may hold a line break.
  std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' '; }, '?');
  std::cerr << program << ": " << message << '\n';
}

std::string given_value(const CLI::Option& option) {
  if (option.count() == 0) return "not given";
  return option.get_expected_max() == 0 && option.as<bool>()
             ? "given"
             : '\'' + CLI::detail::join(option.results(), "' '") + '\'';
}

}  // namespace

std::string version() {
  return std::to_string(PSKEL_VERSION_MAJOR) + '.' + std::to_string(PSKEL_VERSION_MINOR) + '.' +
         std::to_string(PSKEL_VERSION_PATCH);
}

CommandLine::CommandLine(const std::string& name, const std::string& description,
                         const std::string& examples)
    : parser_(std::make_unique<CLI::App>(description, name)) {
  parser_->set_version_flag("--version", name + " " + version());
  std::string footer;
  std::istringstream lines(examples);
  for (std::string line; std::getline(lines, line);)
    footer.append("\n  ").append(name).append(" ").append(line);
  if (!footer.empty()) parser_->footer("Examples:" + footer);
}

CommandLine::~CommandLine() = default;

void CommandLine::add(const std::string& flag, const std::string& kind,
                      const std::string& shown_default, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  const auto take_or_explain = [flag, take](const std::string& text) {
    try {
      take(text);
    } catch (const pskel::Error& error) {
      throw CLI::ValidationError(flag, error.what());
    }
  };
  parser_->add_option_function<std::string>(flag, take_or_explain, help)
      ->type_name(kind)
      ->default_str(shown_default);
}

void CommandLine::add_text(const std::string& flag, const std::string& kind, std::string& value,
                           const std::string& help) {
  add(flag, kind, value, help, [&value](const std::string& text) { value = text; });
}

void CommandLine::add_count(const std::string& flag, std::int64_t& value, const std::string& help) {
  add(flag, "N", value > 0 ? std::to_string(value) : "", help,
      [&value](const std::string& text) { value = parse_count(text); });
}

void CommandLine::add_number(const std::string& flag, double& value, const std::string& help) {
  add(flag, "X", value != 0 ? show(value) : "", help,
      [&value](const std::string& text) { value = parse_number(text); });
}

void CommandLine::add_repeated(const std::string& flag, const std::string& kind,
                               std::vector<std::string>& values, const std::string& help) {
  parser_->add_option(flag, values, help)->type_name(kind)->allow_extra_args(false);
}

void CommandLine::add_switch(const std::string& flag, bool& value, const std::string& help) {
  parser_->add_flag(flag, value, help);
}

void CommandLine::add_run_options(pskel::RunOptions& options) {
  add("--device", "NAME", "automatic", "automatic, sequential, openmp, cuda or hybrid",
      [&options](const std::string& text) { options.device = pskel::parse_device(text); });
  add("--threads", "N", "", "The most CPU threads to use", [&options](const std::string& text) {
    options.threads = static_cast<int>(parse_count(text, most_threads));
  });
}

void CommandLine::need(const std::string& flag, const std::string& other) {
  parser_->get_option(flag)->needs(other);
}

void CommandLine::exclude(const std::string& flag, const std::string& other) {
  parser_->get_option(flag)->excludes(other);
}

bool CommandLine::has(const std::string& flag) const { return parser_->count(flag) > 0; }

int CommandLine::run(int argc, char** argv, const std::function<void()>& body,
                     const Processes& processes) {
  const auto fail = [&](int status, const std::string& message) {
    if (processes.is_first) complain(parser_->get_name(), message);
    return status;
  };
  try {
    processes.together([&] {
      parser_->parse(argc, argv);
      for (const CLI::Option* option : parser_->get_options())
        processes.require_same(option->get_name(), given_value(*option));
      body();
      if (!std::cout.flush()) throw pskel::IoError("cannot write to the standard output");
    });
    return EXIT_SUCCESS;
  } catch (const CLI::Success& help_or_version) {
    if (processes.is_first) parser_->exit(help_or_version);
    return EXIT_SUCCESS;
  } catch (const CLI::ParseError& error) {
    return fail(bad_usage, std::string(error.what()) + " (see --help)");
  } catch (const Interrupted& interruption) {
    return fail(interruption.exit_status(), interruption.what());
  } catch (const std::exception& error) {
    return fail(EXIT_FAILURE, error.what());
  }
}

}  // namespace app
