// Streams and events that release themselves.
#pragma once

#include <memory>

// CUDA's own handle types, declared here so that this header needs no toolkit.
struct CUstream_st;
struct CUevent_st;

namespace pskel {

/// The same types as `cudaStream_t` and `cudaEvent_t`.
using StreamHandle = CUstream_st*;
using EventHandle = CUevent_st*;

namespace detail {

struct ReleaseHandle {
  void operator()(StreamHandle stream) const noexcept;
  void operator()(EventHandle event) const noexcept;
};

// The calling thread's default stream. It waits for CUDA's legacy default stream, where Thrust and
// most users' kernels run, but not for other threads.
StreamHandle thread_stream() noexcept;

void wait_for(StreamHandle stream);

}  // namespace detail

/// A point in a stream's work, to wait for or to time.
class Event {
 public:
  Event();

  EventHandle handle() const noexcept { return event_.get(); }

  /// Marks the end of the work queued so far on `stream`.
  void record(StreamHandle stream = nullptr);

  /// Blocks until the marked work is done.
  void synchronize() const;

  /// Waits for this event, and gives the GPU's time from `start` to it.
  double seconds_since(const Event& start) const;

  /// Makes the work queued on `stream` from now on wait for this event.
  void hold(StreamHandle stream) const;

 private:
  std::unique_ptr<CUevent_st, detail::ReleaseHandle> event_;
};

/// A queue of GPU work that does not wait for the default stream. Converts to `cudaStream_t`.
class Stream {
 public:
  enum class Priority { normal, high };

  explicit Stream(Priority priority = Priority::normal);

  StreamHandle handle() const noexcept { return stream_.get(); }
  operator StreamHandle() const noexcept { return handle(); }

  /// Blocks until the queue is empty, and throws if any of its work failed.
  void synchronize() const { detail::wait_for(handle()); }

 private:
  std::unique_ptr<CUstream_st, detail::ReleaseHandle> stream_;
};

}  // namespace pskel
