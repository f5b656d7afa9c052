# FetchContent from a git URL, and then add_subdirectory.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
skip_without(git)

# The checkout may have changes, or no history. So the URL is that of a copy.
foreach(part CMakeLists.txt cmake include src apps tests)
  file(COPY ${ROOT}/${part} DESTINATION ${WORK}/origin)
endforeach()
set(git git -C origin -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false)
run(${git} init --quiet --initial-branch=main)
run(${git} add --all)
run(${git} commit --quiet --no-verify --message=copy)

# Both ways use the same folders, so the library is compiled once.
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
foreach(way -DPSKEL_URL=file://${WORK}/origin -DPSKEL_FOLDER=${WORK}/build/_deps/pskel-src)
  configure(project/with_sources ${way})
  file(REMOVE ${WORK}/build/plate)
  run(${CMAKE_COMMAND} --build build --parallel ${jobs})
  check_example(build/plate)

  run(${CMAKE_COMMAND} --install build --prefix ${WORK}/prefix)
  file(GLOB extras ${WORK}/prefix/* ${WORK}/build/_deps/pskel-build/apps
    ${WORK}/build/_deps/pskel-build/tests ${WORK}/build/CPackConfig.cmake)
  if(extras)
    message(FATAL_ERROR "as a subproject, pskel made ${extras}")
  endif()
endforeach()
file(REMOVE_RECURSE ${WORK})
