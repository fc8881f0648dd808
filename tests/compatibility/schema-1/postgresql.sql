--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: clock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clock (
    service_at bigint NOT NULL,
    wall_ms bigint NOT NULL
);


--
-- Name: commands; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.commands (
    match_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    issued_at bigint NOT NULL,
    kind text NOT NULL,
    seat integer,
    data text NOT NULL
);


--
-- Name: ladder_results; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladder_results (
    ladder_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    result text NOT NULL
);


--
-- Name: ladder_tallies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladder_tallies (
    ladder_id text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    opponent text NOT NULL COLLATE pg_catalog."C",
    pairs_won bigint NOT NULL,
    pairs_split bigint NOT NULL,
    pairs_lost bigint NOT NULL,
    singles_won bigint NOT NULL,
    singles_lost bigint NOT NULL
);


--
-- Name: ladders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladders (
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    open_for text COLLATE pg_catalog."C",
    idle_at bigint NOT NULL,
    ended_ms bigint
);


--
-- Name: matches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.matches (
    id text NOT NULL COLLATE pg_catalog."C",
    spec text NOT NULL,
    private integer NOT NULL,
    sealed integer NOT NULL,
    queue text COLLATE pg_catalog."C",
    ladder_id text COLLATE pg_catalog."C",
    ladder_slot bigint,
    status integer NOT NULL,
    summary text NOT NULL,
    check_at bigint,
    ended_ms bigint
);


--
-- Name: players; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.players (
    name_key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    salt text NOT NULL,
    house integer NOT NULL
);


--
-- Name: requests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.requests (
    request_key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    result text NOT NULL,
    created_ms bigint NOT NULL
);


--
-- Name: scopa_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scopa_schema (
    version integer NOT NULL
);


--
-- Name: seats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.seats (
    match_id text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    joined integer NOT NULL,
    status integer NOT NULL
);


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tokens (
    hash text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    revoked_at bigint
);


--
-- Data for Name: clock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clock (service_at, wall_ms) FROM stdin;
2612	1798183851340
\.


--
-- Data for Name: commands; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commands (match_id, "position", issued_at, kind, seat, data) FROM stdin;
1map1r2yq7t4134dpdye	0	191	join	0	anna
1map1r2yq7t4134dpdye	1	219	join	1	Niccolò
1map1r30kf4akea9prb0	0	250	join	0	anna
1map1r30kf4akea9prb0	1	269	join	1	Niccolò
1map1r32b1fqza2y6v93	0	305	join	0	anna
1map1r32b1fqza2y6v93	1	339	join	1	Niccolò
1map1r2yq7t4134dpdye	2	356	move	1	AH
1map1r2yq7t4134dpdye	3	368	move	0	3SxAH+2C
1map1r2yq7t4134dpdye	4	378	move	1	5S
1map1r2yq7t4134dpdye	5	397	move	0	4H
1map1r2yq7t4134dpdye	6	409	move	1	QHx4H+5S
1map1r2yq7t4134dpdye	7	428	move	0	KDxKH
1map1r2yq7t4134dpdye	8	437	move	1	3C
1map1r2yq7t4134dpdye	9	457	move	0	2S
1map1r2yq7t4134dpdye	10	481	move	1	4C
1map1r2yq7t4134dpdye	11	491	move	0	5Hx2S+3C
1map1r2yq7t4134dpdye	12	510	move	1	6H
1map1r2yq7t4134dpdye	13	528	move	0	QS
1map1r2yq7t4134dpdye	14	542	move	1	5C
1map1r2yq7t4134dpdye	15	561	move	0	2H
1map1r2yq7t4134dpdye	16	581	move	1	JSxJH
1map1r2yq7t4134dpdye	17	592	move	0	5Dx5C
1map1r2yq7t4134dpdye	18	614	move	1	QDxQS
1map1r2yq7t4134dpdye	19	637	move	0	7Cx7H
1map1r2yq7t4134dpdye	20	650	move	1	3D
1map1r2yq7t4134dpdye	21	665	move	0	3Hx3D
1map1r2yq7t4134dpdye	22	677	move	1	6Dx6H
1map1r2yq7t4134dpdye	23	694	move	0	6Sx2H+4C
1map1r2yq7t4134dpdye	24	717	move	1	6C
1map1r2yq7t4134dpdye	25	734	move	0	KC
1map1r2yq7t4134dpdye	26	749	move	1	AS
1map1r2yq7t4134dpdye	27	766	move	0	ACxAS
1map1r2yq7t4134dpdye	28	786	move	1	4S
1map1r2yq7t4134dpdye	29	807	move	0	4Dx4S
1map1r2yq7t4134dpdye	30	819	move	1	JD
1map1r2yq7t4134dpdye	31	839	move	0	KSxKC
1map1r2yq7t4134dpdye	32	845	move	1	2D
1map1r2yq7t4134dpdye	33	859	move	0	AD
1map1r2yq7t4134dpdye	34	884	move	1	7DxAD+6C
1map1r2yq7t4134dpdye	35	907	move	0	JCxJD
1map1r2yq7t4134dpdye	36	931	move	1	7S
1map1r2yq7t4134dpdye	37	951	move	0	QCx2D+7S
1map1r30kf4akea9prb0	2	967	move	0	4H
1map1r30kf4akea9prb0	3	987	move	1	5S
1map1r30kf4akea9prb0	4	999	move	2	AH
1map1r30kf4akea9prb0	5	1007	move	0	7HxAH+6H
1map1r30kf4akea9prb0	6	1024	move	1	KD
1map1r30kf4akea9prb0	7	1039	move	2	2C
1map1r30kf4akea9prb0	8	1055	move	0	QHxQS
1map1r30kf4akea9prb0	9	1067	resignation	0	arrivederci
1map1r32b1fqza2y6v93	2	1087	move	1	AH
1map1r32b1fqza2y6v93	3	1102	move	0	3SxAH+2C
1map1r32b1fqza2y6v93	4	1115	move	1	5S
1map1r32b1fqza2y6v93	5	1125	move	0	4H
1map1r32b1fqza2y6v93	6	1137	move	1	QHx4H+5S
1map1r32b1fqza2y6v93	7	1149	move	0	KDxKH
1map1r32b1fqza2y6v93	8	1153	move	1	3C
1map1r32b1fqza2y6v93	9	1158	move	0	2S
1map1r32b1fqza2y6v93	10	1163	move	1	4C
1map1r32b1fqza2y6v93	11	1170	move	0	5Hx2S+3C
1map1r32b1fqza2y6v93	12	1174	move	1	6H
1map1r32b1fqza2y6v93	13	1179	move	0	QS
1map1r32b1fqza2y6v93	14	1184	move	1	5C
1map1r32b1fqza2y6v93	15	1188	move	0	2H
1map1r32b1fqza2y6v93	16	1193	move	1	JSxJH
1map1r32b1fqza2y6v93	17	1198	move	0	5Dx5C
1map1r32b1fqza2y6v93	18	1202	move	1	QDxQS
1map1r32b1fqza2y6v93	19	1207	move	0	7Cx7H
1map1r32b1fqza2y6v93	20	1217	move	1	3D
1map1r32b1fqza2y6v93	21	1222	move	0	3Hx3D
1map1r32b1fqza2y6v93	22	1228	move	1	6Dx6H
1map1r32b1fqza2y6v93	23	1233	move	0	6Sx2H+4C
1map1r32b1fqza2y6v93	24	1238	move	1	6C
1map1r32b1fqza2y6v93	25	1244	move	0	KC
1map1r32b1fqza2y6v93	26	1249	move	1	AS
1map1r32b1fqza2y6v93	27	1254	move	0	ACxAS
1map1r32b1fqza2y6v93	28	1259	move	1	4S
1map1r32b1fqza2y6v93	29	1264	move	0	4Dx4S
1map1r32b1fqza2y6v93	30	1269	move	1	JD
1map1r32b1fqza2y6v93	31	1274	move	0	KSxKC
1map1r32b1fqza2y6v93	32	1278	move	1	2D
1map1r32b1fqza2y6v93	33	1283	move	0	AD
1map1r32b1fqza2y6v93	34	1291	move	1	7DxAD+6C
1map1r32b1fqza2y6v93	35	1298	move	0	JCxJD
1map1r32b1fqza2y6v93	36	1302	move	1	7S
1map1r32b1fqza2y6v93	37	1307	move	0	QCx2D+7S
1map1r32b1fqza2y6v93	38	1313	move	0	AD
1map1r32b1fqza2y6v93	39	1326	move	1	ACxAD
1map1r32b1fqza2y6v93	40	1331	move	0	3Cx3H
1map1r32b1fqza2y6v93	41	1336	move	1	2H
1map1r42xcs7t7qsx5j1	0	1348	join	0	anna
1map1r42xcs7t7qsx5j1	1	1363	join	1	Niccolò
1map1r42xcs7t7qsx5j1	2	1372	leave	1	
1map1r44m76fy8334j8v	0	1401	open	\N	
1map1r44m76fy8334j8v	2	1442	join	1	random
1map1r44m76fy8334j8v	4	1479	move	1	2C
1map1r44m76fy8334j8v	6	1509	move	1	2D
1map1r44m76fy8334j8v	8	1525	move	1	7D
1map1r44m76fy8334j8v	10	1544	move	1	3S
1map1r44m76fy8334j8v	12	1556	move	1	7C
1map1r44m76fy8334j8v	15	1589	move	0	QC
1map1r44m76fy8334j8v	17	1600	move	0	6H
1map1r44m76fy8334j8v	19	1613	move	0	7H
1map1r44m76fy8334j8v	21	1622	move	0	4C
1map1r44m76fy8334j8v	23	1630	move	0	6Cx2H+4C
1map1r44m76fy8334j8v	25	1642	move	0	AS
1map1r44m76fy8334j8v	27	1653	move	0	JDxJC
1map1r44m76fy8334j8v	29	1664	move	0	AD
1map1r44m76fy8334j8v	31	1694	move	0	3D
1map1r44m76fy8334j8v	33	1707	move	0	3H
1map1r44m76fy8334j8v	35	1722	move	0	3Cx3H
1map1r44m76fy8334j8v	37	1735	move	0	6D
1map1r4fqd4aj8fbp9x9	0	1751	open	\N	
1map1r4fqnh5q6e3q0dy	0	1751	open	\N	
1map1r4fqd4aj8fbp9x9	2	1769	join	0	greedy
1map1r4fqnh5q6e3q0dy	2	1769	join	1	greedy
1map1r4fqd4aj8fbp9x9	4	1790	move	0	4S
1map1r4fqnh5q6e3q0dy	4	1790	move	1	2C
1map1r4fqd4aj8fbp9x9	6	1807	move	0	3D
1map1r4fqnh5q6e3q0dy	6	1807	move	1	2D
1map1r4fqd4aj8fbp9x9	8	1825	move	0	4D
1map1r4fqnh5q6e3q0dy	8	1825	move	1	7Dx2D+5C
1map1r4fqd4aj8fbp9x9	40	2092	move	1	2D
1map1r4fqd4aj8fbp9x9	42	2120	move	1	5S
1map1r4tcp8yfb56n96c	2	2137	join	1	greedy
1map1r4tcp8yfb56n96c	3	2153	move	1	2H
1map1r4fqd4aj8fbp9x9	45	2170	move	0	7Dx7H
1map1r4fqd4aj8fbp9x9	46	2182	move	1	3H
1map1r4fqd4aj8fbp9x9	47	2199	move	0	5Cx5S
1map1r4fqd4aj8fbp9x9	48	2209	move	1	2Hx2S
1map1r4fqd4aj8fbp9x9	49	2218	move	0	4D
1map1r4fqd4aj8fbp9x9	50	2232	move	1	4Sx4D
1map1r4fqd4aj8fbp9x9	51	2240	move	0	QSxQC
1map1r4fqd4aj8fbp9x9	52	2250	move	1	7C
1map1r4fqd4aj8fbp9x9	53	2261	move	0	KCx3H+7C
1map1r4fqd4aj8fbp9x9	54	2275	move	1	7S
1map1r4fqd4aj8fbp9x9	55	2286	move	0	JD
1map1r4fqd4aj8fbp9x9	56	2308	move	1	QD
1map1r4fqd4aj8fbp9x9	57	2326	move	0	QHxQD
1map1r4fqd4aj8fbp9x9	58	2339	move	1	5H
1map1r4tcp8yfb56n96c	18	2345	move	0	7S
1map1r4tcp8yfb56n96c	19	2364	move	1	6S
1map1r4tcp8yfb56n96c	20	2379	move	0	4H
1map1r4tcp8yfb56n96c	21	2396	move	1	7Dx7S
1map1r4tcp8yfb56n96c	22	2410	move	0	5D
1map1r4tcp8yfb56n96c	23	2426	move	1	5Cx5D
1map1r4tcp8yfb56n96c	24	2445	move	0	JDxJS
1map1r4tcp8yfb56n96c	25	2462	move	1	7C
1map1r4tcp8yfb56n96c	26	2478	move	0	JC
1map1r4tcp8yfb56n96c	27	2498	move	1	4Cx4H
1map1r4tcp8yfb56n96c	28	2512	move	0	AH
1map1r4tcp8yfb56n96c	29	2537	move	1	JHxJC
1map1r4tcp8yfb56n96c	30	2550	move	0	5H
1map1r4tcp8yfb56n96c	31	2567	move	1	3H
1map1r4tcp8yfb56n96c	32	2584	move	0	ACxAH
1map1r4tcp8yfb56n96c	33	2599	move	1	KDx3H+7C
1map1r4tcp8yfb56n96c	34	2619	move	0	2D
1map1r44m76fy8334j8v	1	1428	join	0	greedy
1map1r44m76fy8334j8v	3	1467	move	0	KDxAH+4D+5C
1map1r44m76fy8334j8v	5	1501	move	0	KCx2C+JH
1map1r44m76fy8334j8v	7	1518	move	0	AC
1map1r44m76fy8334j8v	9	1531	move	0	KSxAC+2D+7D
1map1r44m76fy8334j8v	11	1550	move	0	5S
1map1r44m76fy8334j8v	13	1564	move	0	7Sx7C
1map1r4fqd4aj8fbp9x9	9	1843	move	1	2C
1map1r4fqnh5q6e3q0dy	9	1843	move	0	7S
1map1r4fqd4aj8fbp9x9	11	1856	move	1	7H
1map1r4fqnh5q6e3q0dy	11	1856	move	0	5S
1map1r4fqd4aj8fbp9x9	13	1869	move	1	AD
1map1r4fqnh5q6e3q0dy	13	1869	move	0	KSxKC
1map1r4fqd4aj8fbp9x9	15	1880	move	1	KHx4D+6C
1map1r4fqnh5q6e3q0dy	15	1880	move	0	6H
1map1r4fqd4aj8fbp9x9	17	1897	move	1	QS
1map1r4fqnh5q6e3q0dy	17	1897	move	0	QCx3S+6H
1map1r4fqd4aj8fbp9x9	19	1914	move	1	6S
1map1r4fqnh5q6e3q0dy	19	1914	move	0	7H
1map1r4fqd4aj8fbp9x9	21	1931	move	1	7C
1map1r4fqnh5q6e3q0dy	21	1931	move	0	4C
1map1r4fqd4aj8fbp9x9	23	1956	move	1	7Dx7C
1map1r4fqnh5q6e3q0dy	23	1956	move	0	6Cx6S
1map1r4fqd4aj8fbp9x9	25	1972	move	1	5C
1map1r4fqnh5q6e3q0dy	25	1972	move	0	AS
1map1r4fqd4aj8fbp9x9	27	1985	move	1	3H
1map1r4fqnh5q6e3q0dy	27	1985	move	0	3D
1map1r4fqd4aj8fbp9x9	29	1998	move	1	4CxAC+3H
1map1r4fqnh5q6e3q0dy	29	1998	move	0	JD
1map1r4fqd4aj8fbp9x9	31	2016	move	1	JHxJC
1map1r4fqnh5q6e3q0dy	31	2016	move	0	AD
1map1r4fqd4aj8fbp9x9	33	2039	move	1	2S
1map1r4fqnh5q6e3q0dy	33	2039	move	0	6DxAD+2S+3D
1map1r4fqd4aj8fbp9x9	35	2051	move	1	6DxAH+5H
1map1r4fqnh5q6e3q0dy	35	2051	move	0	3H
1map1r4fqd4aj8fbp9x9	37	2063	move	1	KD
1map1r4fqnh5q6e3q0dy	37	2063	move	0	3Cx3H
1map1r4fqd4aj8fbp9x9	39	2086	move	0	KSxKD
1map1r4tcp8yfb56n96c	0	2096	open	\N	
1map1r4fqd4aj8fbp9x9	59	2353	move	0	2C
1map1r4fqd4aj8fbp9x9	60	2370	move	1	AS
1map1r4fqd4aj8fbp9x9	61	2389	move	0	6DxAS+5H
1map1r4fqd4aj8fbp9x9	62	2404	move	1	3S
1map1r4fqd4aj8fbp9x9	63	2420	move	0	3Cx3S
1map1r4fqd4aj8fbp9x9	64	2437	move	1	6C
1map1r4fqd4aj8fbp9x9	65	2456	move	0	6Hx6C
1map1r4fqd4aj8fbp9x9	66	2471	move	1	6S
1map1r4fqd4aj8fbp9x9	67	2492	move	0	AH
1map1r4fqd4aj8fbp9x9	68	2506	move	1	JHxJD
1map1r4fqd4aj8fbp9x9	69	2530	move	0	JCxAH+7S
1map1r4fqd4aj8fbp9x9	70	2541	move	1	4H
1map1r4fqd4aj8fbp9x9	71	2559	move	0	AC
1map1r4fqd4aj8fbp9x9	72	2578	move	1	4Cx4H
1map1r4fqd4aj8fbp9x9	73	2590	move	0	3DxAC+2C
1map1r4tcp8yfb56n96c	36	2639	move	0	3C
1map1r4tcp8yfb56n96c	38	2657	move	0	KC
1map1r44m76fy8334j8v	14	1583	move	1	JSx3S+5S
1map1r44m76fy8334j8v	16	1596	move	1	2H
1map1r44m76fy8334j8v	18	1604	move	1	6Sx6H
1map1r44m76fy8334j8v	20	1617	move	1	QDxQC
1map1r44m76fy8334j8v	22	1626	move	1	JC
1map1r44m76fy8334j8v	24	1637	move	1	QS
1map1r44m76fy8334j8v	26	1647	move	1	KHxAS+QS
1map1r44m76fy8334j8v	28	1659	move	1	2S
1map1r44m76fy8334j8v	30	1676	move	1	QHx2S+7H
1map1r44m76fy8334j8v	32	1701	move	1	4SxAD+3D
1map1r44m76fy8334j8v	34	1716	move	1	5H
1map1r44m76fy8334j8v	36	1728	move	1	5Dx5H
1map1r44m76fy8334j8v	38	1740	move	1	4H
1map1r4fqd4aj8fbp9x9	1	1761	join	1	random
1map1r4fqnh5q6e3q0dy	1	1761	join	0	random
1map1r4fqd4aj8fbp9x9	3	1784	move	1	2H
1map1r4fqnh5q6e3q0dy	3	1784	move	0	ACxAH
1map1r4fqd4aj8fbp9x9	5	1799	move	1	KSx4S+6H
1map1r4fqnh5q6e3q0dy	5	1799	move	0	KDx2C+JH
1map1r4fqd4aj8fbp9x9	7	1816	move	1	5Sx2H+3D
1map1r4fqnh5q6e3q0dy	7	1816	move	0	KC
1map1r4fqd4aj8fbp9x9	10	1850	move	0	QDxQH
1map1r4fqnh5q6e3q0dy	10	1850	move	1	7Cx7S
1map1r4fqd4aj8fbp9x9	12	1863	move	0	QCx2C+7H
1map1r4fqnh5q6e3q0dy	12	1863	move	1	JS
1map1r4fqd4aj8fbp9x9	14	1874	move	0	3S
1map1r4fqnh5q6e3q0dy	14	1874	move	1	3S
1map1r4fqd4aj8fbp9x9	16	1891	move	0	4HxAD+3S
1map1r4fqnh5q6e3q0dy	16	1891	move	1	QDx4D+5S
1map1r4fqd4aj8fbp9x9	18	1907	move	0	AS
1map1r4fqnh5q6e3q0dy	18	1907	move	1	2H
1map1r4fqd4aj8fbp9x9	20	1920	move	0	7SxAS+6S
1map1r4fqnh5q6e3q0dy	20	1920	move	1	6S
1map1r4fqd4aj8fbp9x9	22	1947	move	0	JDxJS
1map1r4fqnh5q6e3q0dy	22	1947	move	1	QSx2H+7H
1map1r4fqd4aj8fbp9x9	24	1965	move	0	JC
1map1r4fqnh5q6e3q0dy	24	1965	move	1	JCxJS
1map1r4fqd4aj8fbp9x9	26	1977	move	0	5Dx5C
1map1r4fqnh5q6e3q0dy	26	1977	move	1	KH
1map1r4fqd4aj8fbp9x9	28	1991	move	0	AC
1map1r4fqnh5q6e3q0dy	28	1991	move	1	4Sx4C
1map1r4fqd4aj8fbp9x9	30	2006	move	0	5H
1map1r4fqnh5q6e3q0dy	30	2006	move	1	QHxAS+JD
1map1r4fqd4aj8fbp9x9	32	2024	move	0	AH
1map1r4fqnh5q6e3q0dy	32	2024	move	1	2S
1map1r4fqd4aj8fbp9x9	34	2045	move	0	2Dx2S
1map1r4fqnh5q6e3q0dy	34	2045	move	1	4H
1map1r4fqd4aj8fbp9x9	36	2057	move	0	3C
1map1r4fqnh5q6e3q0dy	36	2057	move	1	5H
1map1r4fqd4aj8fbp9x9	38	2071	move	0	KCxKD
1map1r4fqnh5q6e3q0dy	38	2071	move	1	5Dx5H
1map1r4fqd4aj8fbp9x9	41	2100	move	0	JSxAD+2D+5D
1map1r4tcp8yfb56n96c	1	2129	join	0	random
1map1r4fqd4aj8fbp9x9	43	2148	move	0	7H
1map1r4fqd4aj8fbp9x9	44	2159	move	1	2S
1map1r4tcp8yfb56n96c	4	2164	move	0	3D
1map1r4tcp8yfb56n96c	5	2177	move	1	5Sx2H+3D
1map1r4tcp8yfb56n96c	6	2190	move	0	4S
1map1r4tcp8yfb56n96c	7	2204	move	1	KSx4S+6C
1map1r4tcp8yfb56n96c	8	2214	move	0	4D
1map1r4tcp8yfb56n96c	9	2224	move	1	2C
1map1r4tcp8yfb56n96c	10	2235	move	0	3S
1map1r4tcp8yfb56n96c	11	2245	move	1	7Hx3S+4D
1map1r4tcp8yfb56n96c	12	2256	move	0	QDxQH
1map1r4tcp8yfb56n96c	13	2269	move	1	AD
1map1r4tcp8yfb56n96c	14	2281	move	0	QCxAD+2C+6H
1map1r4tcp8yfb56n96c	15	2295	move	1	QS
1map1r4tcp8yfb56n96c	16	2318	move	0	AS
1map1r4tcp8yfb56n96c	17	2331	move	1	KHxAS+QS
1map1r4fqd4aj8fbp9x9	74	2606	move	1	KH
1map1r4tcp8yfb56n96c	35	2629	move	1	6Dx6S
1map1r4tcp8yfb56n96c	37	2649	move	1	2Sx2D
\.


--
-- Data for Name: ladder_results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladder_results (ladder_id, number, result) FROM stdin;
1map1r445eak54tk8p1p	1	[["greedy", "random"], 0, "1map1r44m76fy8334j8v", "score", null, "", [4, 3]]
1map1r445eak54tk8p1p	2	[["random", "greedy"], 1, "1map1r4fqnh5q6e3q0dy", "score", null, "", [0, 4]]
1map1r445eak54tk8p1p	3	[["greedy", "random"], 0, "1map1r4fqd4aj8fbp9x9", "score", null, "", [7, 2]]
1map1r445eak54tk8p1p	4	[["random", "greedy"], 1, "1map1r4tcp8yfb56n96c", "score", null, "", [0, 4]]
\.


--
-- Data for Name: ladder_tallies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladder_tallies (ladder_id, player, opponent, pairs_won, pairs_split, pairs_lost, singles_won, singles_lost) FROM stdin;
1map1r445eak54tk8p1p	greedy	random	2	0	0	0	0
\.


--
-- Data for Name: ladders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladders (id, state, open_for, idle_at, ended_ms) FROM stdin;
1map1r445eak54tk8p1p	{"id":"1map1r445eak54tk8p1p","creator":"anna","terms":{"format":"round_robin","rules":{"preset":"family","target":1},"clock":null,"pairs":2,"seed":"4a8fd82485d172d97e12cf1a1dd398ee92d45da8502600047e8329892e8755bc","seed_chosen":false,"concurrency":128,"sprt":null,"patience":30,"supervised":false},"entrants":{"greedy":{"joined":false,"house":false,"withdrawal":"","seen":2.622,"unseen_until":0,"window":5,"faults":0,"streak":0,"strikes":0,"matches":4,"wins":4,"forfeits":0,"walkovers":0,"last_forfeit":"","deals":5,"points":{"cards":4,"diamonds":4,"settebello":4,"primiera":4,"sweeps":3},"thinking":[90,0.987,0.028],"thinking_alone":[18,0.157,0.025]},"random":{"joined":false,"house":false,"withdrawal":"","seen":2.622,"unseen_until":0,"window":5,"faults":0,"streak":0,"strikes":0,"matches":4,"wins":0,"forfeits":0,"walkovers":0,"last_forfeit":"","deals":5,"points":{"cards":0,"diamonds":0,"settebello":1,"primiera":1,"sweeps":3},"thinking":[90,0.97,0.023],"thinking_alone":[18,0.141,0.019]}},"since":1.386,"end":"finished","run":0,"heard":null,"games":[],"drawn":4,"settled":4,"slots":4,"evidence":[0,0,0,0,0]}	\N	0	1798183851409
\.


--
-- Data for Name: matches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.matches (id, spec, private, sealed, queue, ladder_id, ladder_slot, status, summary, check_at, ended_ms) FROM stdin;
1map1r32b1fqza2y6v93	{"created_ms":1798183849035,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2"],"time_control":[3600000,5000],"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	0	0	\N	\N	\N	2	{"players":["anna","Niccol\\u00f2"],"joined":[true,true],"outcome":null,"totals":[]}	3600339	\N
1map1r2yq7t4134dpdye	{"created_ms":1798183848919,"rules":{"preset":"classic","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":4,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	0	0	\N	\N	\N	3	{"players":["anna","Niccol\\u00f2"],"joined":[true,true],"outcome":["score",0,null,""],"totals":[4,1]}	\N	1798183849687
1map1r30kf4akea9prb0	{"created_ms":1798183848979,"rules":{"preset":"trio","seats":3,"sides":3,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2","Niccol\\u00f2"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":true,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	1	0	\N	\N	\N	3	{"players":["anna","Niccol\\u00f2","Niccol\\u00f2"],"joined":[true,true,true],"outcome":["resignation",null,0,"arrivederci"],"totals":[0,0,0]}	\N	1798183849806
1map1r42xcs7t7qsx5j1	{"created_ms":1798183850077,"rules":{"preset":"pairs","seats":4,"sides":2,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":true,"re_bello":false},"seed":"346c5d677c436cd9597eb1d12c26be553f300709c481c1fe6ceaf58a97b22561","reserved":["","","",""],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":false,"queue":"[\\"pairs\\", {\\"napola\\": true}, null]","ladder_id":null,"ladder_slot":null}	0	0	["pairs", {"napola": true}, null]	\N	\N	1	{"players":["anna","","",""],"joined":[true,false,false,false],"outcome":null,"totals":[]}	601348	\N
1map1r4tcp8yfb56n96c	{"created_ms":1798183850828,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"f1bdec688e59660d8dc98dad8983ea0ba5b786bf0d32d38caf49f5973cb5d5c3","reserved":["random","greedy"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map1r445eak54tk8p1p","ladder_slot":4}	0	0	\N	1map1r445eak54tk8p1p	4	3	{"players":["random","greedy"],"joined":[true,true],"outcome":["score",1,null,""],"totals":[0,4]}	\N	1798183851393
1map1r44m76fy8334j8v	{"created_ms":1798183850132,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"80b2a38a3fe791624739975c372a03df83dc4c2c3312e7ac6c7cc99814a553b4","reserved":["greedy","random"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map1r445eak54tk8p1p","ladder_slot":1}	0	0	\N	1map1r445eak54tk8p1p	1	3	{"players":["greedy","random"],"joined":[true,true],"outcome":["score",0,null,""],"totals":[4,3]}	\N	1798183850479
1map1r4fqnh5q6e3q0dy	{"created_ms":1798183850487,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"80b2a38a3fe791624739975c372a03df83dc4c2c3312e7ac6c7cc99814a553b4","reserved":["random","greedy"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map1r445eak54tk8p1p","ladder_slot":2}	0	0	\N	1map1r445eak54tk8p1p	2	3	{"players":["random","greedy"],"joined":[true,true],"outcome":["score",1,null,""],"totals":[0,4]}	\N	1798183850807
1map1r4fqd4aj8fbp9x9	{"created_ms":1798183850487,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"f1bdec688e59660d8dc98dad8983ea0ba5b786bf0d32d38caf49f5973cb5d5c3","reserved":["greedy","random"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map1r445eak54tk8p1p","ladder_slot":3}	0	0	\N	1map1r445eak54tk8p1p	3	3	{"players":["greedy","random"],"joined":[true,true],"outcome":["score",0,null,""],"totals":[7,2]}	\N	1798183851344
\.


--
-- Data for Name: players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.players (name_key, name, salt, house) FROM stdin;
greedy	greedy	d3cee957a9f9c0dd780b094a2b581110	1
random	random	fa03eeae8fc44e9a97539901931b5856	1
niccolò	Niccolò	d90de380a9b582c2cb3f9fe52e0bb0a7	0
revoked	revoked	0348a9b4fe7a44c0d30fffedc7fe277f	0
anna	anna	118367937eaa437c23ac9e4f9d76bee8	0
\.


--
-- Data for Name: requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.requests (request_key, fingerprint, result, created_ms) FROM stdin;
\.


--
-- Data for Name: scopa_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scopa_schema (version) FROM stdin;
1
\.


--
-- Data for Name: seats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.seats (match_id, player, joined, status) FROM stdin;
1map1r32b1fqza2y6v93	Niccolò	1	2
1map1r32b1fqza2y6v93	anna	1	2
1map1r2yq7t4134dpdye	Niccolò	1	3
1map1r2yq7t4134dpdye	anna	1	3
1map1r30kf4akea9prb0	Niccolò	1	3
1map1r30kf4akea9prb0	anna	1	3
1map1r42xcs7t7qsx5j1	anna	1	1
1map1r44m76fy8334j8v	greedy	1	3
1map1r44m76fy8334j8v	random	1	3
1map1r4fqnh5q6e3q0dy	greedy	1	3
1map1r4fqnh5q6e3q0dy	random	1	3
1map1r4fqd4aj8fbp9x9	greedy	1	3
1map1r4fqd4aj8fbp9x9	random	1	3
1map1r4tcp8yfb56n96c	greedy	1	3
1map1r4tcp8yfb56n96c	random	1	3
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tokens (hash, player, revoked_at) FROM stdin;
8a2b6dc0c1120d2a79bdf37e58a23f2e95034a8624dc3102bff1155df75e2081	greedy	\N
213595cafb025d04aca0b4b53e258126852d43d295cc27acc5a4cec52c008ad6	random	\N
8bd17e12b94fb49486ce7770bcafce40c0391da7564c06f85c6689137abb686c	anna	\N
b63d5a22aa350030bdc5e61a2c22b5d63dc13c09eb0d34ee7eb98df60c199648	Niccolò	\N
43855d0ae35e9c73ae632f02a108abf3d4d1670bbfee9e83aaddabf858ba0e1d	revoked	0
\.


--
-- Name: commands commands_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.commands
    ADD CONSTRAINT commands_pkey PRIMARY KEY (match_id, "position");


--
-- Name: ladder_results ladder_results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladder_results
    ADD CONSTRAINT ladder_results_pkey PRIMARY KEY (ladder_id, number);


--
-- Name: ladder_tallies ladder_tallies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladder_tallies
    ADD CONSTRAINT ladder_tallies_pkey PRIMARY KEY (ladder_id, player, opponent);


--
-- Name: ladders ladders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladders
    ADD CONSTRAINT ladders_pkey PRIMARY KEY (id);


--
-- Name: matches matches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);


--
-- Name: players players_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_pkey PRIMARY KEY (name_key);


--
-- Name: requests requests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (request_key);


--
-- Name: seats seats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (match_id, player);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);


--
-- Name: ladders_active; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_active ON public.ladders USING btree (idle_at);


--
-- Name: ladders_ended; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_ended ON public.ladders USING btree (ended_ms) WHERE (ended_ms IS NOT NULL);


--
-- Name: ladders_open; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_open ON public.ladders USING btree (open_for) WHERE (open_for IS NOT NULL);


--
-- Name: matches_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_due ON public.matches USING btree (check_at) WHERE (check_at IS NOT NULL);


--
-- Name: matches_ended; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_ended ON public.matches USING btree (ended_ms) WHERE (ended_ms IS NOT NULL);


--
-- Name: matches_in_ladder; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX matches_in_ladder ON public.matches USING btree (ladder_id, ladder_slot) WHERE (ladder_id IS NOT NULL);


--
-- Name: matches_listed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_listed ON public.matches USING btree (private, status, id);


--
-- Name: matches_queued; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX matches_queued ON public.matches USING btree (queue) WHERE (queue IS NOT NULL);


--
-- Name: requests_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX requests_by_age ON public.requests USING btree (created_ms);


--
-- Name: seats_by_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX seats_by_player ON public.seats USING btree (player, status, match_id, joined);


--
-- Name: tokens_by_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_by_player ON public.tokens USING btree (player);


--
-- Name: tokens_revoked; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_revoked ON public.tokens USING btree (revoked_at) WHERE (revoked_at IS NOT NULL);


--
-- PostgreSQL database dump complete
--


