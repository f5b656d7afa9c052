# Each lesson becomes pskel-lesson-N, and the solution of its exercise pskel-solution-N.
add_library(pskel-lesson-plot STATIC plot.cpp)
target_include_directories(pskel-lesson-plot PUBLIC ..)
target_compile_features(pskel-lesson-plot PUBLIC cxx_std_20)
pskel_enable_warnings(pskel-lesson-plot)

add_custom_target(pskel-lessons)
file(GLOB lessons CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [1-9]_*.cpp)
foreach(source IN LISTS lessons)
  string(REGEX MATCH "^[0-9]+" number ${source})
  # nvcc is slow, so it takes only the lessons whose grids are large. The solutions use plain
  # lambdas, which are for the CPU alone.
  if(number MATCHES "^[156]$")
    pskel_add_executable(pskel-lesson-${number} ${source})
  else()
    add_executable(pskel-lesson-${number} ${source})
  endif()
  add_executable(pskel-solution-${number} solutions/${source})
  foreach(program pskel-lesson-${number} pskel-solution-${number})
    target_link_libraries(${program} PRIVATE pskel::pskel pskel-lesson-plot)
    pskel_enable_warnings(${program})
    add_dependencies(pskel-lessons ${program})
  endforeach()
endforeach()

if(PSKEL_HAS_MPI)
  target_link_libraries(pskel-lesson-8 PRIVATE pskel::mpi)
  target_compile_definitions(pskel-lesson-8 PRIVATE PSKEL_HAS_MPI)
endif()
