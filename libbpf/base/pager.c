/* SPDX-License-Identifier: BSD-2-Clause */
/* A thread that fills a lazy file's pages as they fault, through userfaultfd. */
#include "base/pager.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "base/scope.h"

#ifndef UFFD_USER_MODE_ONLY
#define UFFD_USER_MODE_ONLY 1
#endif

/* Each fault costs two switches of thread, so one that continues a scan fetches further ahead. */
enum { SCAN_WINDOW = 8 * LAZY_CHUNK_SIZE };

struct pager {
	struct lazy_file *file;
	struct uffdio_range range;
	int faults_fd, stop_fd;
	pthread_t thread;
	size_t scan_end; /* where the latest fetch ended */
	uint8_t buffer[SCAN_WINDOW]; /* used by the pager's thread */
	uint8_t expected[LAZY_CHUNK_SIZE]; /* used by pager_expect(), on the caller's thread */
};

static void pager_free(struct pager *pager)
{
	close_fd(&pager->faults_fd);
	close_fd(&pager->stop_fd);
	free(pager);
}

DEFINE_SCOPED(pager_free_at, struct pager, pager_free)

/* UFFDIO_COPY stops at a page that is present: with EEXIST if it is the first, else with EAGAIN. */
static int place_pages(const struct pager *pager, size_t offset, const void *pages, size_t size)
{
	struct uffdio_copy copy = { .dst = pager->range.start + offset,
				    .src = (uintptr_t)pages,
				    .len = size };

	return ioctl(pager->faults_fd, UFFDIO_COPY, &copy) ? -errno : 0;
}

static int answer_fault(struct pager *pager, uint64_t address)
{
	size_t page = getpagesize(), offset = (address - pager->range.start) / page * page;
	size_t window = offset == pager->scan_end ? SCAN_WINDOW : LAZY_CHUNK_SIZE;
	struct uffdio_range asked = { pager->range.start + offset,
				      MIN(window, pager->range.len - offset) };
	int err;

	if (!lazy_file_read(pager->file, offset, pager->buffer,
			    MIN(asked.len, pager->file->size - offset)))
		return pager->file->error;
	pager->scan_end = offset + asked.len;
	err = place_pages(pager, offset, pager->buffer, asked.len);
	if (err != -EAGAIN && err != -EEXIST)
		return err;
	return ioctl(pager->faults_fd, UFFDIO_WAKE, &asked) ? -errno : 0;
}

static void *serve(void *context)
{
	struct pager *pager = context;
	struct pollfd sources[] = { { pager->faults_fd, POLLIN, 0 },
				    { pager->stop_fd, POLLIN, 0 } };
	struct uffd_msg message;
	int err = 0;

	while (!err && !sources[1].revents) {
		if (poll(sources, ARRAY_SIZE(sources), -1) < 0)
			err = errno == EINTR ? 0 : -errno;
		else if (read(pager->faults_fd, &message, sizeof(message)) == sizeof(message))
			err = answer_fault(pager, message.arg.pagefault.address);
	}
	if (err)
		pager->file->error = err;
	/* Release any thread that waits for a page. It will read zeros. */
	ioctl(pager->faults_fd, UFFDIO_UNREGISTER, &pager->range);
	return NULL;
}

static int watch_faults(struct pager *pager)
{
	struct uffdio_register request = { pager->range, UFFDIO_REGISTER_MODE_MISSING, 0 };
	struct uffdio_api api = { .api = UFFD_API };
	int flags = O_CLOEXEC | O_NONBLOCK;

	/* This flag came with Linux 5.11, and makes the call unprivileged. */
	pager->faults_fd = (int)syscall(SYS_userfaultfd, flags | UFFD_USER_MODE_ONLY);
	if (pager->faults_fd < 0 && errno == EINVAL)
		pager->faults_fd = (int)syscall(SYS_userfaultfd, flags);
	if (pager->faults_fd < 0 || ioctl(pager->faults_fd, UFFDIO_API, &api) ||
	    ioctl(pager->faults_fd, UFFDIO_REGISTER, &request))
		return -errno;
	pager->stop_fd = eventfd(0, EFD_CLOEXEC);
	return pager->stop_fd < 0 ? -errno : 0;
}

/* The new thread inherits a full signal mask, so it never takes the application's signals. */
static int start_thread(struct pager *pager)
{
	sigset_t all, before;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_create(&pager->thread, NULL, serve, pager);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return -err;
}

int pager_start(struct lazy_file *file, struct diag *diag)
{
	scoped(pager_free_at) struct pager *pager = calloc(1, sizeof(*pager));
	int err;

	if (!pager)
		return diag_no_memory(diag);
	pager->file = file;
	pager->range.start = (uintptr_t)file->bytes;
	pager->range.len = round_up(file->size, (size_t)getpagesize());
	pager->faults_fd = pager->stop_fd = -1;
	err = watch_faults(pager) ?: start_thread(pager);
	if (err)
		return is_shortage(err) ? diag_system(diag, err, "cannot read the file") : 0;
	/* Only absent pages fault. After mlockall() all are present, and cannot be dropped. */
	if (madvise(file->bytes, file->size, MADV_DONTNEED)) {
		pager_stop(take(pager));
		return 0;
	}
	file->pager = take(pager);
	return 1;
}

void pager_expect(struct lazy_file *file, size_t offset, size_t size)
{
	size_t page = getpagesize(), start = offset / page * page;
	size_t length = MIN(round_up(offset + size, page) - start, (size_t)LAZY_CHUNK_SIZE);

	if (start + length <= file->size &&
	    lazy_file_read(file, start, file->pager->expected, length))
		place_pages(file->pager, start, file->pager->expected, length);
}

void pager_drop_pages(const struct lazy_file *file)
{
	if (file && file->pager)
		madvise(file->bytes, file->size, MADV_DONTNEED);
}

void pager_stop(struct pager *pager)
{
	if (!pager)
		return;
	eventfd_write(pager->stop_fd, 1);
	pthread_join(pager->thread, NULL);
	pager_free(pager);
}
