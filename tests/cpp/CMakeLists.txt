function(spinodal_test name)
  add_executable(test_${name} test_${name}.cpp)
  target_link_libraries(test_${name} PRIVATE spinodal)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

spinodal_test(common)
