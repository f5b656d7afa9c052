#include "pskel/planning/options.hpp"

#include <array>

#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel {
namespace {

constexpr std::array<std::string_view, 5> device_names{"automatic", "sequential", "openmp", "cuda",
                                                       "hybrid"};

}  // namespace

std::string_view to_string(Device device) {
  return device_names.at(static_cast<std::size_t>(device));
}

Device parse_device(std::string_view name) {
  for (std::size_t device = 0; device < device_names.size(); ++device) {
    if (name == device_names[device]) return static_cast<Device>(device);
  }
  throw DeviceError(detail::text("there is no device '", name,
                                 "': choose automatic, sequential, openmp, cuda or hybrid"));
}

}  // namespace pskel
