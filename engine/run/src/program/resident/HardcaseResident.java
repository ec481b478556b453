import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.jar.JarFile;

/**
 * Runs a program again and again in one virtual machine, by the protocol in server.rs. Each run loads
 * the program's classes anew, and so has fresh static state. Its arguments are those that `java` would get.
 */
public final class HardcaseResident {
    static final int CONTROL = 198, REQUEST = 24;
    static final String PLACEHOLDER = "_______________________";
    /** By tag: the length of an entry in a class's constant pool. */
    static final int[] ENTRY_BYTES = {0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
    static final Map<String, byte[]> CLASSES = new HashMap<>();
    static volatile boolean hasExited;
    static volatile int code;
    static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out), ERR = new FileOutputStream(FileDescriptor.err);
    /** How much they held when the program exited. */
    static volatile long outAtExit, errAtExit;

    static final class Exit extends Error {}

    /** Takes the place of `System.exit`. Whatever a `finally` or another thread prints afterwards is cut off again. */
    public static synchronized void exit(int own) {
        try {
            if (!hasExited) {
                code = own;
                outAtExit = OUT.getChannel().size();
                errAtExit = ERR.getChannel().size();
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
        hasExited = true;
        throw new Exit();
    }

    /** Adds this class to the constant pool, and points each `System.exit` at it. */
    static byte[] redirected(byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] starts = new int[count];
        for (int entry = 1; entry < count; entry++) {
            int tag = file[starts[entry] = end];
            end += tag == 1 ? 3 + bytes.getChar(end + 1) : ENTRY_BYTES[tag];
            if (tag == 5 || tag == 6) entry++;
        }
        java.util.function.IntFunction<String> name = reference -> {
            int start = starts[bytes.getChar(starts[bytes.getChar(reference)] + 1)];
            return new String(file, start + 3, bytes.getChar(start + 1), StandardCharsets.ISO_8859_1);
        };
        for (int start : starts) {
            if (start == 0 || file[start] != 10) continue;
            String method = name.apply(start + 1) + "." + name.apply(start + 3);
            if (method.equals("java/lang/System.exit")) bytes.putChar(start + 1, (char) (count + 1));
            // Nothing can run it, or take it away again.
            if (method.equals("java/lang/Runtime.addShutdownHook")) Runtime.getRuntime().halt(1);
        }
        byte[] own = HardcaseResident.class.getName().getBytes();
        ByteBuffer longer = ByteBuffer.allocate(file.length + own.length + 6).put(file, 0, end);
        longer.put((byte) 1).putChar((char) own.length).put(own).put((byte) 7).putChar((char) count);
        return longer.put(file, end, file.length - end).putChar(8, (char) (count + 2)).array();
    }

    static final class Fresh extends ClassLoader {
        final URLClassLoader files;

        Fresh(URLClassLoader files) {
            super(files);
            this.files = files;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            // Of Kotlin's library, only the part that reads input keeps state.
            boolean isShared = name.startsWith("java.") || name.startsWith("kotlin.") && !name.startsWith("kotlin.io.");
            byte[] file = isShared ? null : CLASSES.computeIfAbsent(name, this::read);
            if (file == null) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, file, 0, file.length);
        }

        byte[] read(String name) {
            URL place = files.findResource(name.replace('.', '/') + ".class");
            if (place == null) return null;
            try (InputStream file = place.openStream()) {
                return redirected(file.readAllBytes());
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
    }

    /** Closing it leaves the file open. */
    static PrintStream printer(FileOutputStream stream) {
        return new PrintStream(new BufferedOutputStream(new OutputStream() {
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            public void write(byte[] bytes, int start, int length) throws IOException {
                stream.write(bytes, start, length);
            }
        }), true);
    }

    /** Gives whether all its threads have ended. */
    static boolean run(ThreadGroup group, ClassLoader loader, String main, String[] arguments) throws Exception {
        Method method = loader.loadClass(main).getMethod("main", String[].class);
        method.setAccessible(true);
        Thread first = new Thread(group, () -> {
            try {
                method.invoke(null, (Object) arguments);
            } catch (Throwable error) {
                if (hasExited) return;
                code = 1;
                group.uncaughtException(Thread.currentThread(), error instanceof InvocationTargetException ? error.getCause() : error);
            }
        }, "main");
        first.setContextClassLoader(loader);
        first.start();
        for (Thread[] any = {first}; group.enumerate(any) > 0;) {
            boolean isLate = hasExited || any[0].isDaemon();
            any[0].join(20);
            if (isLate && any[0].isAlive()) return false;
        }
        return true;
    }

    public static void main(String[] words) throws Exception {
        boolean isJar = words[0].equals("-jar");
        String main = isJar ? new JarFile(words[1]).getManifest().getMainAttributes().getValue("Main-Class") : words[2];
        List<URL> places = new ArrayList<>();
        for (String entry : words[1].split(":")) places.add(new File(entry).toURI().toURL());
        URLClassLoader files = new URLClassLoader(places.toArray(new URL[0]));
        Constructor<FileDescriptor> numbered = FileDescriptor.class.getDeclaredConstructor(int.class);
        numbered.setAccessible(true);
        FileInputStream requests = new FileInputStream(numbered.newInstance(CONTROL));
        FileOutputStream replies = new FileOutputStream(numbered.newInstance(CONTROL));
        FileInputStream in = new FileInputStream(FileDescriptor.in) {
            public void close() {}
        };
        ThreadGroup group = new ThreadGroup("main");
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        ByteBuffer reply = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        for (byte[] request = new byte[REQUEST];;) {
            replies.write(reply.array());
            if (requests.read(request) != REQUEST) Runtime.getRuntime().halt(0);
            String[] arguments = Arrays.copyOfRange(words, isJar ? 2 : 3, words.length);
            Collections.replaceAll(Arrays.asList(arguments), PLACEHOLDER, new String(request).trim());
            hasExited = false;
            code = 0;
            System.setIn(new BufferedInputStream(in));
            System.setOut(printer(OUT));
            System.setErr(printer(ERR));
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            long started = System.nanoTime();
            boolean isSound = run(group, new Fresh(files), main, arguments);
            isSound &= FileDescriptor.in.valid() && FileDescriptor.out.valid() && FileDescriptor.err.valid();
            if (!isSound) Runtime.getRuntime().halt(1);
            if (hasExited) {
                OUT.getChannel().truncate(outAtExit);
                ERR.getChannel().truncate(errAtExit);
            }
            reply.putLong(0, (code & 255) << 8).putLong(8, (System.nanoTime() - started) / 1000);
        }
    }
}
