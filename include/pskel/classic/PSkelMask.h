// One of the parts of the original PSkel. Here, each brings the whole.
#pragma once

#include "pskel/classic/PSkel.h"
