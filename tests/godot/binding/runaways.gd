extends "case.gd"
## What has no end is cut off however slow its rounds are, and costs little in later frames.
##
## Each call sleeps for a millisecond at least, so a busy machine only makes the counts smaller.


class Sleeper:
	extends Node2D
	var calls := 0

	func nap() -> void:
		calls += 1
		OS.delay_usec(1000)


func calls_in_frames(source: String, count: int) -> Array:
	var host := Sleeper.new()
	run(source, host)
	var calls := []
	for frame: int in count:
		host.calls = 0
		await Luny.late_update
		calls.append(host.calls)
	return calls


func expect_cut_off(source: String, most_at_first: int) -> void:
	var calls := await calls_in_frames(source, 4)
	if calls[0] < 1 or calls[0] > most_at_first or calls.slice(1).max() > 30:
		push_error("%s made %s calls" % [source, calls])


func test_an_endless_loop() -> void:
	await expect_cut_off('On.Update(While(true).Do(Self.Call("nap")))', 520)


func test_loops_that_together_pass_the_limit() -> void:
	await expect_cut_off('On.Update(For(9999).Do(For(9999).Do(Self.Call("nap"))))', 520)


func test_an_endless_chain_of_events() -> void:
	await expect_cut_off('On.Update(Self.Send("a")); On.Event("a").Do(Self.Call("nap"), Self.Send("a"))', 520)


func test_a_timer_that_cannot_catch_up() -> void:
	await expect_cut_off('Timer("t").Every(0.001).Milliseconds().Do(Self.Call("nap"))', 130)


func test_a_slow_loop_with_an_end_is_not_cut_off() -> void:
	expect(await calls_in_frames('On.Ready(For(700).Do(Self.Call("nap")))', 1), [700])


func test_a_loop_with_an_end_may_hold_up_only_two_frames_in_a_row() -> void:
	var calls := await calls_in_frames('On.Update(For(100).Do(For(7).Do(Self.Call("nap"))))', 5)
	expect([calls.slice(0, 2), calls[2] < 700, calls.slice(3).max() <= 30], [[700, 700], true, true])
