/* SPDX-License-Identifier: BSD-2-Clause */
/* Memory, lists, files and names. */
#include "util.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

/* Every list has this layout, but a type of its own. */
struct __attribute__((may_alias)) any_list {
	void *items;
	size_t count, capacity;
};

void *checked(void *memory)
{
	if (memory)
		return memory;
	fputs("graft: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

void list_reserve(void *list, size_t item_size, size_t more)
{
	struct any_list *any = list;

	if (any->items && any->capacity - any->count >= more)
		return;
	any->capacity = MAX(2 * any->capacity, any->count + more + 8);
	any->items = checked(reallocarray(any->items, any->capacity, item_size));
}

void list_free(void *list)
{
	struct any_list *any = list;

	free(any->items);
	*any = (struct any_list){};
}

void free_at(void *address_of_pointer)
{
	free(*(void **)address_of_pointer);
}

void close_at(const int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved;
}

static printf_like(1, 0) char *format_list(const char *format, va_list arguments)
{
	char *text;

	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = format_list(format, arguments);
	va_end(arguments);
	return text;
}

const char *lasting_text(const char *format, ...)
{
	static word_list kept;
	va_list arguments;

	va_start(arguments, format);
	list_add(&kept, format_list(format, arguments));
	va_end(arguments);
	return kept.items[kept.count - 1];
}

char *read_file(const char *path, size_t *size)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	LIST(char) bytes = {};
	ssize_t got;

	if (fd < 0)
		return NULL;
	do {
		list_reserve(&bytes, 1, BUFSIZ);
		got = read(fd, bytes.items + bytes.count, bytes.capacity - bytes.count);
		bytes.count += MAX(got, 0);
	} while (got > 0);
	if (got < 0) {
		free(bytes.items);
		return NULL;
	}
	bytes.items[bytes.count] = '\0';
	if (size)
		*size = bytes.count;
	return bytes.items;
}

int write_file(const char *path, const void *bytes, size_t size)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	for (ssize_t written; fd >= 0 && size; size -= written) {
		written = write(fd, bytes, size);
		if (written < 0)
			return -1;
		bytes = (const char *)bytes + written;
	}
	return fd < 0 ? -1 : 0;
}

void print_to_stream(void *stream, const char *format, va_list arguments)
{
	vfprintf(stream, format, arguments);
}

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *find_program(const char *name)
{
	const char *folder = getenv("PATH") ?: "/usr/bin:/bin";

	if (strchr(name, '/'))
		return access(name, F_OK) == 0 ? name : NULL;
	for (;;) {
		int length = (int)strcspn(folder, ":");
		auto_free char *path =
			format_text("%.*s%s/%s", length, folder, length ? "" : ".", name);

		if (is_program(path))
			return lasting_text("%s", path);
		if (!folder[length])
			return NULL;
		folder += length + 1;
	}
}

int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* How many characters of both names are left over from their longest common subsequence. */
static size_t difference(const char *a, const char *b)
{
	size_t length = strlen(b);
	auto_free size_t *common = checked(calloc(length + 1, sizeof(*common)));

	for (const char *c = a; *c; c++) {
		size_t diagonal = 0;

		for (size_t j = 1; j <= length; j++) {
			size_t above = common[j];

			common[j] = *c == b[j - 1] ? diagonal + 1 : MAX(above, common[j - 1]);
			diagonal = above;
		}
	}
	return strlen(a) + length - 2 * common[length];
}

void choices_offer(struct choices *choices, const char *candidate)
{
	size_t distance = difference(choices->wanted, candidate), used = strlen(choices->listed);
	bool fits = used + strlen(candidate) + sizeof(", , ...") < sizeof(choices->listed);

	if (distance <= MAX(2, strlen(choices->wanted) / 3) &&
	    (!choices->nearest || distance < choices->distance)) {
		choices->nearest = candidate;
		choices->distance = distance;
	}
	if (!strstr(choices->listed, "..."))
		snprintf(choices->listed + used, sizeof(choices->listed) - used, "%s%s",
			 used ? ", " : "", fits ? candidate : "...");
	choices->count++;
}

const char *choices_hint(const struct choices *choices)
{
	if (choices->nearest)
		return lasting_text("; did you mean '%s'?", choices->nearest);
	return choices->count ? lasting_text("; choose from %s", choices->listed)
			      : "; there is none";
}
