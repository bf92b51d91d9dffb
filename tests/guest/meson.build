guest_tests = files('test_guest.c', 'test_threads.c')
guest_emulated_tests = files('test_devices.c')

test('races', executable('test-races', 'races.c', dependencies: on_library), suite: 'host',
     timeout: 300)
