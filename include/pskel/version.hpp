// The library's version. CMake reads it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): `#if` cannot see an enum.
#define PSKEL_VERSION_MAJOR 1
#define PSKEL_VERSION_MINOR 0
#define PSKEL_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// For `#if`: version 1.2.3 is 10203.
#define PSKEL_VERSION \
  (PSKEL_VERSION_MAJOR * 10000 + PSKEL_VERSION_MINOR * 100 + PSKEL_VERSION_PATCH)
