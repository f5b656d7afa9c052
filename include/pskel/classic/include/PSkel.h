// For programs that name the header from the root of the original PSkel.
#pragma once

#include "pskel/classic/PSkel.h"
