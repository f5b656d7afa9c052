// Files whose every failure is an IoError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace pskel::detail {

struct CloseFile {
  void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  // Readers compare a header's claims with this before they allocate.
  std::uint64_t bytes_left() const noexcept { return bytes_left_; }

  void read(void* destination, std::size_t bytes);

 private:
  std::unique_ptr<std::FILE, CloseFile> file_;
  std::uint64_t bytes_left_ = 0;
};

// Writes beside its path, and replaces what is there only on `commit`.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(const void* source, std::size_t bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::unique_ptr<std::FILE, CloseFile> file_;
};

}  // namespace pskel::detail
