// All of pskel, with grids that several processes share. Link pskel::mpi.
#pragma once

#include "pskel/distributed/distributed_array.hpp"
#include "pskel/distributed/files.hpp"
#include "pskel/distributed/session.hpp"
#include "pskel/pskel.hpp"
