#include "pskel/runtime/stream.hpp"

#include "pskel/runtime/check.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel {

namespace cuda_api = detail::cuda_api;

void detail::ReleaseHandle::operator()(StreamHandle stream) const noexcept {
  log_failure(cuda_api::destroy_stream(stream), "destroying a stream");
}

void detail::ReleaseHandle::operator()(EventHandle event) const noexcept {
  log_failure(cuda_api::destroy_event(event), "destroying an event");
}

StreamHandle detail::thread_stream() noexcept { return cuda_api::thread_stream(); }

void detail::wait_for(StreamHandle stream) {
  check(cuda_api::synchronize_stream(stream), "waiting for a stream");
}

Event::Event() {
  detail::require_gpu();
  EventHandle event = nullptr;
  check(cuda_api::create_event(event), "creating an event");
  event_.reset(event);
}

void Event::record(StreamHandle stream) {
  check(cuda_api::record_event(event_.get(), stream), "recording an event");
}

void Event::synchronize() const {
  check(cuda_api::synchronize_event(handle()), "waiting for an event");
}

double Event::seconds_since(const Event& start) const {
  synchronize();
  float milliseconds = 0;
  check(cuda_api::milliseconds_between(start.handle(), handle(), milliseconds),
        "timing two events");
  return milliseconds / 1000.0;
}

void Event::hold(StreamHandle stream) const {
  check(cuda_api::wait_for_event(stream, handle()), "making a stream wait for an event");
}

Stream::Stream(Priority priority) {
  detail::require_gpu();
  StreamHandle stream = nullptr;
  check(cuda_api::create_stream(stream, priority == Priority::high), "creating a stream");
  stream_.reset(stream);
}

}  // namespace pskel
