cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(sds 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE sds::sds)

if(sds_mpi_FOUND)
  add_executable(mpi-consumer mpi.c)
  target_link_libraries(mpi-consumer PRIVATE sds::mpi)
endif()
