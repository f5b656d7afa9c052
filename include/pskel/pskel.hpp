// All of pskel, but for the Thrust helpers in <pskel/thrust.hpp>.
#pragma once

#include "pskel/containers/args.hpp"
#include "pskel/containers/array.hpp"
#include "pskel/containers/boundary.hpp"
#include "pskel/containers/mask.hpp"
#include "pskel/containers/neighbours.hpp"
#include "pskel/io/files.hpp"
#include "pskel/runtime/buffer.hpp"
#include "pskel/runtime/check.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "pskel/runtime/launch.hpp"
#include "pskel/runtime/log.hpp"
#include "pskel/runtime/stream.hpp"
#include "pskel/runtime/symbol.hpp"
#include "pskel/skeletons/stencil.hpp"
