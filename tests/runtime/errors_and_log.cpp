// Errors, the log and the list of devices. None of this needs a GPU.
#include <stdexcept>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;

static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, CudaError> &&
              std::is_base_of_v<CudaError, CudaMallocError> &&
              std::is_base_of_v<CudaError, CudaCopyError> && std::is_base_of_v<Error, ShapeError> &&
              std::is_base_of_v<Error, DeviceError> && std::is_base_of_v<Error, IoError>);

// An exception is copied as it is thrown, maybe when memory has just run out.
template <class... Errors>
constexpr bool copy_safely = (std::is_nothrow_copy_constructible_v<Errors> && ...);
static_assert(copy_safely<Error, ShapeError, DeviceError, IoError, MemoryError, DivergedError,
                          CudaError, CudaMallocError, CudaCopyError>);
static_assert(!std::is_copy_constructible_v<DeviceBuffer<int>> &&
              std::is_nothrow_move_constructible_v<DeviceBuffer<int>> &&
              !std::is_copy_constructible_v<PinnedBuffer<int>> &&
              std::is_nothrow_move_assignable_v<PinnedBuffer<int>>);

TEST_SUITE_BEGIN("runtime");

TEST_CASE("a failed status becomes a CudaError that knows its caller, and is logged") {
  const CapturedLog log(LogLevel::error);
  CHECK_NOTHROW(check(0, "resting"));
  const int line = __LINE__ + 2;
  try {
    check(1, "juggling");
    FAIL("it did not throw");
  } catch (const CudaError& error) {
    CHECK(error.code() == 1);
    CHECK(error.message() == "juggling");
    CHECK(error.line() == line);
    CHECK(holds(error.file(), "errors_and_log.cpp"));
    CHECK(holds(error.what(), error.text()));
    CHECK(holds(error.what(), error.name()));
    CHECK(holds(error.name(), "cudaErrorInvalidValue") == built_with_cuda());
    CHECK(log.text() == "error: " + std::string(error.what()) + "\n");
  }
}

TEST_CASE("the log passes on its level and those before it") {
  const CapturedLog captured(LogLevel::warning);
  for (const LogLevel level :
       {LogLevel::error, LogLevel::warning, LogLevel::info, LogLevel::debug}) {
    log(level, "hello");
  }
  set_log_level(LogLevel::off);
  log(LogLevel::error, "unheard");
  CHECK(captured.text() == "error: hello\nwarning: hello\n");

  set_log_level(LogLevel::debug);
  CHECK(Array<int, 1>(10).size() == 10);
  CHECK(holds(captured.text(), "allocated 40 bytes of host memory\ndebug: freed 40 bytes"));
}

TEST_CASE("sizes are checked before a GPU is asked for") {
  CHECK_REFUSED(ShapeError, "cannot be negative, but it is -3", return DeviceBuffer<int>(-3));
  CHECK_REFUSED(ShapeError, "more than can be addressed", return PinnedBuffer<double>(1ULL << 61));
  CHECK_REFUSED(ShapeError, "more than can be addressed", return device_allocate<int>(~0ULL));
  DeviceBuffer<int> none(0);
  CHECK(none.empty());
  CHECK(none.data() == nullptr);
  CHECK_NOTHROW(copy_to_device(none, std::vector<int>()));
  CHECK_REFUSED(ShapeError, "the destination has 0 elements and the source has 2",
                copy_to_device(none, std::vector<int>(2)));
}

TEST_CASE("the devices are described, or their absence explained") {
  CHECK(cpu_info().threads >= 1);
  CHECK(cpu_info().level2_bytes >= 64 << 10);
  CHECK(gpus().empty() != why_no_gpu().empty());
  if (!gpus().empty()) return;
  const char* const reason = why_no_gpu().c_str();
  CHECK_REFUSED(DeviceError, reason, return DeviceBuffer<int>(1));
  CHECK_REFUSED(DeviceError, reason, return PinnedBuffer<int>(1));
  CHECK_REFUSED(DeviceError, reason, return Stream());
  CHECK_REFUSED(DeviceError, reason, return Event());
  CHECK_REFUSED(DeviceError, reason, synchronize());
  CHECK_REFUSED(DeviceError, reason, select_gpu(0));
  CHECK_REFUSED(DeviceError, reason, return Array<int, 1>(1).device_data());
}
